#include "coordinator/ops/fleet.h"

#include <algorithm>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/os/files.h"

namespace backseat {
namespace {

using absl::StrCat;

constexpr size_t kNameBytes = 253;
constexpr size_t kNamesInAMessage = 10;

bool IsName(absl::string_view name) {
  const auto fits = [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '.' || c == '_';
  };
  return name.size() <= kNameBytes && std::ranges::all_of(name, fits);
}

bool Holds(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

std::string Choices(const std::vector<std::string>& names) {
  const auto shown = std::span(names).first(std::min(names.size(), kNamesInAMessage));
  return StrCat("the fleet has ", absl::StrJoin(shown, ", "),
                shown.size() < names.size() ? " and more, which ListDesktops names" : "");
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ParseFleet(absl::string_view text) {
  std::vector<std::string> names;
  int number = 0;
  for (absl::string_view line : absl::StrSplit(WithoutByteOrderMark(text), '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    if (!IsName(line)) {
      return absl::FailedPreconditionError(
          StrCat("line ", number, " is no desktop's name; save the file as UTF-8, with one name a ",
                 "line, of at most ", kNameBytes, " letters, digits, '-', '.' and '_'"));
    }
    if (!Holds(names, std::string(line))) names.emplace_back(line);
  }
  return names;
}

absl::Status CheckRoute(const std::vector<std::string>& names, const std::string& own,
                        const std::optional<std::string>& wanted) {
  if (wanted == own) return absl::OkStatus();
  if (!wanted) {
    return WithReason(absl::InvalidArgumentError(StrCat(
                          "name a desktop in the metadata backseat-desktop; ", Choices(names))),
                      "DESKTOP_NOT_NAMED");
  }
  if (!Holds(names, *wanted)) {
    return WithReason(
        absl::NotFoundError(
            StrCat("there is no desktop ", Quote(ToValidUtf8(*wanted)), "; ", Choices(names))),
        "DESKTOP_NOT_FOUND");
  }
  return WithReason(
      absl::UnavailableError(StrCat("the desktop ", *wanted, " is down or starting, and this call ",
                                    "did not reach it; try again, with the same request_id")),
      "DESKTOP_UNAVAILABLE");
}

absl::StatusOr<Fleet> Fleet::Join(std::filesystem::path file, std::string own_name) {
  if (file.empty() != own_name.empty()) {
    return absl::InvalidArgumentError("--fleet and --name go together; give both or neither");
  }
  Fleet fleet(std::move(file), std::move(own_name));
  // Its own name may be missing: while a fleet grows, the file can lag behind.
  RETURN_IF_ERROR(fleet.Names().status());
  return fleet;
}

absl::StatusOr<std::vector<std::string>> Fleet::Names() const {
  if (file_.empty()) return std::vector<std::string>();
  ASSIGN_OR_RETURN(const std::string text, ReadFile(file_));
  absl::StatusOr<std::vector<std::string>> names = ParseFleet(text);
  if (names.ok()) return names;
  return absl::FailedPreconditionError(StrCat(file_.string(), ": ", names.status().message()));
}

absl::Status Fleet::Admit(const std::optional<std::string>& wanted, bool is_remote) const {
  if (file_.empty() || wanted == own_name_ || (!wanted && !is_remote)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<std::string> names, Names());
  return CheckRoute(names, own_name_, wanted);
}

}  // namespace backseat
