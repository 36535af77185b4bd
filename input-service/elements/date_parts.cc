#include "input-service/elements/date_parts.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <regex>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/base/status_macros.h"
#include "input-service/elements/technique.h"

namespace backseat {
namespace {

enum class Unit : uint8_t { kYear, kMonth, kWeek, kDay, kHour, kMinute, kSecond, kMilli, kHalf };
using Amounts = std::map<Unit, int>;

// How browsers begin a part's name in English, in the order of Unit.
constexpr std::array kNames = {"Year",   "Month",  "Week",        "Day",  "Hour",
                               "Minute", "Second", "Millisecond", "AM/PM"};

std::optional<Amounts> Parse(absl::string_view value) {
  // One group for each Unit, up to kMilli.
  static const std::regex form(
      R"((?:(\d{4})-(?:(\d\d)|W(\d\d))(?:-(\d\d))?)?[T ]?(?:(\d\d?):(\d\d)(?::(\d\d)(?:\.(\d{3}))?)?)?)");
  constexpr size_t kLongest = 23;
  const std::string text(value);
  std::smatch groups;
  if (text.size() > kLongest || !std::regex_match(text, groups, form)) return std::nullopt;
  Amounts amounts;
  for (size_t i = 1; i < groups.size(); ++i) {
    if (groups[i].matched) amounts[static_cast<Unit>(i - 1)] = std::stoi(groups[i]);
  }
  const auto of = [&](Unit unit) { return amounts.contains(unit) ? amounts.at(unit) : 1; };
  const std::chrono::year_month_day date =
      std::chrono::year(of(Unit::kYear)) / of(Unit::kMonth) / of(Unit::kDay);
  const bool exists = date.ok() && of(Unit::kWeek) >= 1 && of(Unit::kWeek) <= 53 &&
                      of(Unit::kHour) < 24 && of(Unit::kMinute) < 60 && of(Unit::kSecond) < 60;
  return exists ? std::optional(amounts) : std::nullopt;
}

// By its name, or in another language by its range and by what has come before it.
std::optional<Unit> UnitOf(const Facts& part, const std::map<Unit, size_t>& earlier,
                           bool has_date) {
  for (size_t i = 0; i < kNames.size(); ++i) {
    if (absl::StartsWith(part.name, kNames.at(i))) return static_cast<Unit>(i);
  }
  const double most = part.number ? part.number->max : 0;
  if (most > 999) return Unit::kYear;
  if (most == 999) return Unit::kMilli;
  if (most == 59) return earlier.contains(Unit::kMinute) ? Unit::kSecond : Unit::kMinute;
  if (most == 53) return Unit::kWeek;
  if (most == 31) return Unit::kDay;
  if (most == 12 && has_date && !earlier.contains(Unit::kMonth)) return Unit::kMonth;
  if (most == 12 || most == 23) return Unit::kHour;
  if (most == 2) return Unit::kHalf;
  return std::nullopt;
}

// In full, so that the part does not wait for another digit.
std::string Digits(Unit unit, int amount) {
  int width = 2;
  if (unit == Unit::kYear) width = 4;
  if (unit == Unit::kMilli) width = 3;
  return absl::StrFormat("%0*d", width, amount);
}

}  // namespace

absl::StatusOr<std::vector<PartEntry>> PlanDate(std::span<const Facts> parts,
                                                absl::string_view value) {
  const absl::Status malformed = absl::FailedPreconditionError(
      "takes a value for just the parts that it has, such as 2027-03-15, 14:30, 2027-03-15T14:30, "
      "2027-03 or 2027-W11");
  std::optional<Amounts> amounts = Parse(value);
  if (!amounts) return malformed;
  std::map<Unit, size_t> places;
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::optional<Unit> unit = UnitOf(parts[i], places, amounts->contains(Unit::kYear));
    if (!unit || !places.emplace(*unit, i).second) {
      return absl::FailedPreconditionError(
          "has parts that cannot be told apart; set each by itself");
    }
  }
  for (const Unit unit : {Unit::kSecond, Unit::kMilli}) {
    if ((*amounts)[unit] == 0 && !places.contains(unit)) amounts->erase(unit);
  }
  if (places.contains(Unit::kHalf) && amounts->contains(Unit::kHour)) {
    int& hour = amounts->at(Unit::kHour);
    (*amounts)[Unit::kHalf] = hour / 12;
    hour = ((hour + 11) % 12) + 1;
  }
  if (places.empty() || amounts->size() != places.size()) return malformed;
  std::vector<PartEntry> entries;
  for (const auto& [unit, amount] : *amounts) {
    if (!places.contains(unit)) return malformed;
    const char* half = amount == 0 ? "A" : "P";
    entries.push_back({places.at(unit), unit == Unit::kHalf ? half : Digits(unit, amount)});
  }
  return entries;
}

absl::StatusOr<std::string> PlanPart(const Facts& part, absl::string_view value) {
  const Unit unit = UnitOf(part, {}, /*has_date=*/true).value_or(Unit::kDay);
  if (unit == Unit::kHalf) {
    if (absl::EqualsIgnoreCase(value, "AM")) return "A";
    if (absl::EqualsIgnoreCase(value, "PM")) return "P";
    return absl::FailedPreconditionError(R"(takes "AM" or "PM")");
  }
  RETURN_IF_ERROR(ParseNumber(part.number.value_or(Number{}), value).status());
  int amount = 0;
  if (!absl::SimpleAtoi(value, &amount) || amount < 0)
    return absl::FailedPreconditionError("takes a whole number");
  return Digits(unit, amount);
}

bool PartShows(const Facts& part, absl::string_view typed) {
  int amount = 0;
  if (absl::SimpleAtoi(typed, &amount)) return part.number && part.number->current == amount;
  if (!part.text.empty()) return absl::StartsWithIgnoreCase(part.text, typed);
  return part.number && part.number->current == (typed == "A" ? 1 : 2);
}

}  // namespace backseat
