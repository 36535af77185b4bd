#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "capture-service/backend.h"
#include "capture-service/change/change_feed.h"
#include "input-service/dispatch/window_system.h"

namespace backseat::conformance {

// One back end of each service, connected once for the whole suite.
struct Seams {
  capture::ChangeFeed& changes;
  capture::Backend& capture;
  WindowSystem& input;
  std::vector<v1::Capability> input_capabilities;
  std::filesystem::path window_program;
};

Seams& TheSeams();

// Where a back end lacks one, the suite expects a refusal, or no place.
bool Has(v1::Capability capability);

// How long anything may take on a loaded machine.
inline constexpr Duration kWaitLimit = std::chrono::seconds(20);

// Asks until the answer is yes, or the limit has passed.
bool Eventually(const std::function<bool()>& condition);

std::optional<ipc::v1::WindowFacts> ListedFacts(uint64_t window_id);

}  // namespace backseat::conformance
