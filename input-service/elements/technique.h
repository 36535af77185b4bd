#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "backseat/v1/action.pb.h"
#include "input-service/elements/accessibility.h"

// Chooses how an action is carried out, before anything is sent. An error's
// message reads on after the mention of the element, and quotes no value.
namespace backseat {

// The action that does what a plain click does, if the element has one.
std::optional<size_t> PressAction(const Facts& element, const TreeQuirks& quirks);

// The action that can stand for this click. Without one, the click goes by events.
std::optional<size_t> ActionForClick(const v1::Click& click, const Facts& element,
                                     const TreeQuirks& quirks = {});

// Names match in any letter case.
absl::StatusOr<size_t> ActionNamed(const Facts& element, absl::string_view name);

enum class Setting : uint8_t { kToggle, kChoose, kNumber, kDate, kText, kTypeIntoCell };
absl::StatusOr<Setting> ChooseSetting(const Facts& element);

enum class Writing : uint8_t { kEdit, kType };
// Refuses a text that typing would turn into a move of the focus or a submission.
absl::StatusOr<Writing> ChooseWriting(const Facts& element, absl::string_view text);

// Whether a toggle is checked or pressed.
bool IsOn(const Facts& element);
absl::StatusOr<bool> ParseToggle(const Facts& element, absl::string_view value);
absl::StatusOr<double> ParseNumber(const Number& range, absl::string_view value);
// One step up (+1) or down (-1), within the range. Fails at its end.
absl::StatusOr<double> Stepped(const Facts& element, int direction);
// Apps keep some numbers in single precision.
bool SameNumber(double a, double b);

// The label that a name means: the first that equals it, or else the first that
// differs only in letter case, outer spaces, a closing ellipsis and a shortcut.
std::optional<size_t> MatchLabel(const std::vector<std::string>& labels, absl::string_view name);
// Quoted, and only the first few of many.
std::string ListLabels(const std::vector<std::string>& labels);

}  // namespace backseat
