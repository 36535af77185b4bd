#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "clients/mirror/layout.h"

namespace backseat::mirror {

// Past this, the tile whose window was acted on longest ago makes room.
inline constexpr size_t kMostTiles = 12;

enum class Pictures : uint8_t {
  // The capture stream.
  kLive,
  // The image that each action returned. It costs no capture.
  kFlipbook,
};

enum class Attachment : uint8_t {
  // The tiles are windows of their own, which keep to their host.
  kFollow,
  // They are children of the one owner, which must be a window of this process.
  kChild,
};

struct Options {
  // Window.id of each window to show. None: each one that an agent acts on.
  std::vector<uint64_t> windows = {};
  // The same of each window that the stack may rest on, starting with the first. None: the work
  // area of each display.
  std::vector<uint64_t> owners = {};
  Attachment attachment = Attachment::kFollow;
  Pictures pictures = Pictures::kLive;
  double edge = kDefaultEdge;
  Corner corner = Corner::kBottomRight;
};

absl::Status CheckOptions(const Options& options);
// `pid` is that of the owner's process, or nothing if the window system has no such window.
absl::Status CheckOwner(const Options& options, uint64_t owner, std::optional<int32_t> pid);

}  // namespace backseat::mirror
