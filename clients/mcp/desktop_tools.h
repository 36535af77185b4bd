#pragma once

#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "backseat/v1/observation.pb.h"
#include "clients/cpp/connection.h"
#include "clients/mcp/protocol.h"

namespace backseat::mcp {

struct ToolSettings {
  // Called for each tool call, so the server may start late or restart.
  std::function<absl::StatusOr<cli::Connection>()> connect;
  v1::ImageOptions image;
  // The model may ask for the person's own pointer and keyboard.
  bool allow_foreground = false;
  // Hosts give up on a call after a minute.
  Duration longest_call = std::chrono::seconds(50);
};

// The public API as tools. None of them ends a stop, approves or takes over.
std::unique_ptr<Toolbox> MakeDesktopTools(ToolSettings settings);

}  // namespace backseat::mcp
