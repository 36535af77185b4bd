#include "clients/cli/journal/journal_flags.h"

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "backseat/v1/desktop.pb.h"
#include "clients/cli/output.h"
#include "clients/cli/values.h"
#include "common/base/clock.h"
#include "common/state/journal/journal_audit.h"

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

void KeyFlags::AddTo(Command command, const std::string& otherwise) {
  command
      .Value("--key", "PEM", "A public key's file; may be repeated. Default: " + otherwise,
             Then(ParsePath, [this](const std::string& path) { files.push_back(path); }))
      .Repeated();
}

absl::StatusOr<KeyRing> KeyFlags::Load(const Locations& locations) const {
  if (files.empty()) {
    ASSIGN_OR_RETURN(const std::filesystem::path state_dir, locations.StateDir());
    absl::StatusOr<KeyRing> keys = ReadPublicKeys(state_dir);
    if (keys.ok()) return keys;
    return absl::NotFoundError(
        absl::StrCat(keys.status().message(), "; give the server's --state-dir, or its --key"));
  }
  KeyRing keys;
  for (const std::string& file : files) {
    ASSIGN_OR_RETURN(const std::string pem, ReadInput(file));
    const absl::StatusOr<VerifyingKey> key = VerifyingKey::FromPem(pem);
    if (!key.ok())
      return absl::InvalidArgumentError(absl::StrCat(file, " is ", key.status().message()));
    keys.push_back(*key);
  }
  return keys;
}

// An id is worked out from the key itself, so the server cannot pass one key off as another.
absl::StatusOr<KeyRing> FetchKeys(const Connection& server,
                                  const std::vector<std::string>& pinned) {
  ASSIGN_OR_RETURN(const auto desktop,
                   server.Call<v1::GetDesktopResponse>(v1::GetDesktopRequest()));
  KeyRing keys;
  for (const v1::PublicKey& listed : desktop.public_keys()) {
    const absl::StatusOr<VerifyingKey> key = VerifyingKey::FromPem(listed.pem());
    if (key.ok() && (pinned.empty() || std::ranges::count(pinned, key->id()) > 0)) {
      keys.push_back(*key);
    }
  }
  if (!keys.empty()) return keys;
  return absl::DataLossError(
      "the server has none of the settings' receipt_keys; it is another desktop, or has another "
      "state directory");
}

absl::StatusOr<KeyRing> FetchKeys(const Connection& server, const Locations& locations) {
  ASSIGN_OR_RETURN(const std::optional<Settings> remote, locations.Remote());
  return FetchKeys(server, remote.value_or(Settings()).receipt_keys);
}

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
