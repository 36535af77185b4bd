#include "clients/cli/journal/time_flag.h"

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "common/base/clock.h"

namespace backseat::cli {
namespace {

std::optional<absl::Time> ReadTime(absl::string_view word) {
  const bool days = absl::EndsWith(word, "d");
  if (absl::Duration ago;
      absl::ParseDuration(
          days ? absl::StrCat(absl::StripSuffix(word, "d"), "h") : std::string(word), &ago) &&
      ago >= absl::ZeroDuration()) {
    return absl::Now() - (ago * (days ? 24 : 1));
  }
  const std::string text = absl::StrReplaceAll(word, {{" ", "T"}});
  for (const char* form : {"%Y-%m-%dT%H:%M:%E*S%Ez", "%Y-%m-%dT%H:%M:%E*S", "%Y-%m-%dT%H:%M%Ez",
                           "%Y-%m-%dT%H:%M", "%Y-%m-%d"}) {
    if (absl::Time time; absl::ParseTime(form, text, absl::LocalTimeZone(), &time, nullptr)) {
      return time;
    }
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<google::protobuf::Timestamp> ParseTime(absl::string_view word) {
  const std::optional<absl::Time> time = ReadTime(word);
  if (!time) {
    return absl::InvalidArgumentError(
        "takes how long ago, such as 30s, 10m, 2h or 7d, or a time, such as 2025-06-30, "
        "2025-06-30T14:05 or 2025-06-30T14:05:09Z");
  }
  const absl::Time latest = absl::FromCivil(absl::CivilYear(2200), absl::UTCTimeZone());
  return ToProto(absl::ToChronoTime(std::clamp(*time, absl::UnixEpoch(), latest)));
}

}  // namespace backseat::cli
