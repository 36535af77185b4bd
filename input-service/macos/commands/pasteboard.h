#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "input-service/commands/clipboard.h"
#include "input-service/macos/quartz/session.h"

namespace backseat::quartz {

inline constexpr const char* kTextType = "public.utf8-plain-text";

// A pasteboard: its calls, and no decisions. Thread-safe.
class Pasteboard {
 public:
  // Each type with its bytes, richest first.
  using Item = std::vector<std::pair<std::string, std::string>>;

  virtual ~Pasteboard() = default;

  // Grows whenever an app replaces the content.
  virtual int64_t ChangeCount() = 0;
  // For each item.
  virtual std::vector<std::vector<std::string>> Types() = 0;
  virtual std::optional<std::string> Data(size_t item, const std::string& type) = 0;

  // Both give the new ChangeCount, or nothing if the content was not taken.
  virtual std::optional<int64_t> Replace(const std::vector<Item>& items) = 0;
  // One item, whose text is asked of `provide`, on any thread, when an app first reads it.
  virtual std::optional<int64_t> Promise(const Item& others,
                                         std::function<std::string()> provide) = 0;
};

absl::StatusOr<std::vector<Pasteboard::Item>> ReadItems(Pasteboard& pasteboard,
                                                        const HaltCheck& must_halt);

// `spare` is for a SpareCopy.
std::unique_ptr<Clipboard> MakeClipboard(Pasteboard& pasteboard, Pasteboard& spare,
                                         Session& session);

}  // namespace backseat::quartz
