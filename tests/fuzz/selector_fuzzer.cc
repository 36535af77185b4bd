// The first line is a selector, and the rest the facts of a desktop, both in protobuf's text.

#include "absl/strings/str_split.h"
#include "coordinator/windows/window_selector.h"
#include "google/protobuf/text_format.h"
#include "tests/fuzz/fuzzer.h"

void backseat::Fuzz(const std::string& bytes) {
  using google::protobuf::TextFormat;
  const google::protobuf::LogSilencer quiet;
  const std::pair<std::string, std::string> parts = absl::StrSplit(bytes, absl::MaxSplits('\n', 1));
  v1::WindowSelector selector;
  ipc::v1::DesktopFacts desktop;
  if (!TextFormat::ParseFromString(parts.first, &selector) ||
      !TextFormat::ParseFromString(parts.second, &desktop)) {
    return;
  }
  const WindowList list = FilterWindows(desktop);
  Require(ListWindows(list, selector, /*include_hidden=*/false).size() <=
          ListWindows(list, selector, /*include_hidden=*/true).size());
  if (const absl::StatusOr<v1::Window> chosen = SelectWindow(list, selector); chosen.ok()) {
    const WindowFacts* facts = list.Find(*chosen);
    Require(
        facts != nullptr && IsReachable(*facts) &&
        (selector.id() != 0 || facts->window().hidden_reason() == v1::HIDDEN_REASON_UNSPECIFIED));
  }
}
