#include "coordinator/act/guard/text_verdict.h"

#include <algorithm>
#include <regex>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/model/geometry.h"

namespace backseat {
namespace {

// In desktop units.
constexpr double kTallestLines = 72;
// In bytes. It also bounds the depth to which a pattern recurses.
constexpr size_t kLongestWords = 400;

bool HasDigit(const std::string& words) { return std::ranges::any_of(words, absl::ascii_isdigit); }

std::string WithoutTimes(const std::string& words) {
  static const auto& time = *new std::regex(
      R"(\d+(:\d\d)+([.,]\d+)?|\d+([.,]\d)? *(ms|s|secs?|seconds?|mins?|minutes?|h|hours?)\b)");
  return std::regex_replace(words, time, "");
}

bool HasAmount(const std::string& words) {
  static const auto& amount = *new std::regex(
      R"((\$|€|£|¥|₹|₩|₽|₺|\b(USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BTC)\b)\D{0,4}\d)"
      R"(|\d\D{0,4}(\$|€|£|¥|₹|₩|₽|₺|円|元|\b(USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BTC|kr)\b))");
  return std::regex_search(words, amount);
}

}  // namespace

std::string WordsAt(std::span<const ipc::v1::Node> nodes, const DesktopRect& line) {
  const DesktopRect middle{line.x, line.Center().y, line.width, 1};
  std::string words;
  for (const ipc::v1::Node& node : nodes) {
    const DesktopRect place = PlaceOf(node).value_or(DesktopRect());
    if (place.height > kTallestLines || !Overlap(place, middle)) continue;
    absl::StrAppend(&words, node.element().name(), " ", node.element().value(), " ");
  }
  absl::RemoveExtraAsciiWhitespace(&words);
  return words.size() > kLongestWords ? "" : words;
}

bool IsTimer(const std::string& words) { return HasDigit(words) && !HasDigit(WithoutTimes(words)); }

bool Matters(const FarText& text, const std::string& words) {
  if (words.empty()) return text.edited && !text.at_edge;
  // So it is no clock and no counter.
  if (!HasDigit(words)) return text.edited;
  return text.at_edge ? HasAmount(words) : HasDigit(WithoutTimes(words));
}

}  // namespace backseat
