#include "input-service/macos/ax/ax_queries.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/macos/bundles.h"

namespace backseat::ax {
namespace {

// Over the deepest tree that is read; a faulty app's parents can go round in a circle.
constexpr size_t kMostAncestors = 256;
constexpr size_t kMostCandidates = 4096;

}  // namespace

absl::Status StatusOf(int32_t error) {
  switch (error) {
    case 0:
      return absl::OkStatus();
    case kApiDisabled:
      return absl::PermissionDeniedError(macos::kAccessibilityCure);
    case kInvalidElement:
      return absl::AbortedError("the element is gone; observe again");
    case kCannotComplete:
      return absl::DeadlineExceededError("the app is stopped or hung; try again once it responds");
    default:
      return absl::FailedPreconditionError(
          absl::StrCat("the app does not do this through Accessibility (error ", error,
                       "); use points and keys"));
  }
}

absl::StatusOr<std::vector<Handle>> ElementsOf(Api& api, const Handle& element, const char* name,
                                               Instant deadline) {
  ASSIGN_OR_RETURN(const Attributes read, api.Read(element, {&name, 1}, deadline));
  return read.Get<std::vector<Handle>>(name);
}

absl::StatusOr<Handle> FindWindow(Api& api, int32_t pid, uint64_t window, Instant deadline) {
  const auto windows = ElementsOf(api, api.App(pid), "AXWindows", deadline);
  if (absl::IsDeadlineExceeded(windows.status()) || absl::IsPermissionDenied(windows.status())) {
    return windows.status();
  }
  std::vector<Handle> candidates = windows.value_or(std::vector<Handle>());
  // A sheet is a window of its own to the window server, but its owner's child here.
  for (size_t i = 0, listed = candidates.size(); i < std::min(candidates.size(), kMostCandidates);
       ++i) {
    if (api.WindowOf(candidates[i], deadline).value_or(0) == window) return candidates[i];
    if (i >= listed && TextOf(api, candidates[i], "AXRole", deadline) != "AXSheet") continue;
    const auto children = ElementsOf(api, candidates[i], "AXChildren", deadline);
    if (absl::IsDeadlineExceeded(children.status())) return children.status();
    if (children.ok()) candidates.insert(candidates.end(), children->begin(), children->end());
  }
  return absl::NotFoundError("the app offers no tree for this window; work from the image");
}

std::optional<uint32_t> KeyWindowOf(Api& api, int32_t pid, Instant deadline) {
  const auto focused = ElementsOf(api, api.App(pid), "AXFocusedWindow", deadline);
  if (!focused.ok() || focused->empty()) return std::nullopt;
  const absl::StatusOr<uint32_t> id = api.WindowOf(focused->front(), deadline);
  return id.ok() ? std::optional(*id) : std::nullopt;
}

absl::StatusOr<std::vector<Handle>> AncestorsOf(Api& api, const Handle& element, Instant deadline) {
  std::vector<Handle> line;
  while (line.size() < kMostAncestors) {
    const auto parent = ElementsOf(api, line.empty() ? element : line.back(), "AXParent", deadline);
    if (absl::IsAborted(parent.status())) return std::vector<Handle>();
    RETURN_IF_ERROR(parent.status());
    if (parent->empty()) break;
    line.push_back(parent->front());
  }
  if (!line.empty()) line.pop_back();
  return line;
}

std::vector<Handle> LineAt(Api& api, int32_t pid, DesktopPoint point, Instant deadline) {
  const absl::StatusOr<Handle> hit = api.ElementAt(pid, point, deadline);
  if (!hit.ok()) return {};
  std::vector<Handle> line = AncestorsOf(api, *hit, deadline).value_or(std::vector<Handle>());
  line.insert(line.begin(), *hit);
  return line;
}

std::string TextOf(Api& api, const Handle& element, const char* name, Instant deadline) {
  return api.Read(element, {&name, 1}, deadline).value_or(Attributes()).Get<std::string>(name);
}

std::optional<bool> IsFilePanel(Api& api, int32_t pid, uint64_t window, Instant deadline) {
  const absl::StatusOr<Handle> element = FindWindow(api, pid, window, deadline);
  auto line = element.ok() ? AncestorsOf(api, *element, deadline) : element.status();
  if (!line.ok()) return std::nullopt;
  line->push_back(*element);
  for (const Handle& part : *line) {
    const auto read = api.Read(part, std::array{"AXIdentifier"}, deadline);
    if (!read.ok()) return std::nullopt;
    // These are the same in every language.
    const auto id = read->Get<std::string>("AXIdentifier");
    if (id == "open-panel" || id == "save-panel" || id == "GoToWindow") return true;
  }
  return false;
}

bool StartsDragAndDrop(Api& api, int32_t pid, DesktopPoint point, Instant deadline) {
  for (const Handle& element : LineAt(api, pid, point, deadline)) {
    const std::string role = TextOf(api, element, "AXRole", deadline);
    if (role == "AXSlider" || role == "AXScrollBar" || role == "AXSplitter") return false;
    if (role == "AXRow" || role == "AXList" || role == "AXBrowser" || role == "AXLink") return true;
  }
  return false;
}

bool AwaitAnswer(Api& api, int32_t pid, Instant deadline, const HaltCheck& must_halt) {
  constexpr Duration kOneTry = std::chrono::milliseconds(250);
  while (!must_halt()) {
    const auto answer = api.Read(api.App(pid), std::array{"AXRole"},
                                 std::min(deadline, SystemClock().Now() + kOneTry));
    if (!absl::IsDeadlineExceeded(answer.status())) break;
    if (SystemClock().Now() >= deadline) return false;
    std::this_thread::sleep_for(kHaltCheckInterval);
  }
  return true;
}

absl::Status Activate(Api& api, int32_t pid, uint64_t window, Instant deadline) {
  if (const absl::StatusOr<Handle> element = FindWindow(api, pid, window, deadline); element.ok()) {
    // Panels take neither; bringing their app to the front still serves.
    api.Write(*element, "AXMain", true, deadline).IgnoreError();
    api.Perform(*element, "AXRaise", deadline).IgnoreError();
  }
  return api.Write(api.App(pid), "AXFrontmost", true, deadline);
}

}  // namespace backseat::ax
