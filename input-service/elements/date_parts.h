#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "input-service/elements/element_facts.h"

// Shares a date or a time out among the parts of its field. An error's message reads on after the
// mention of the field, and quotes no value.
namespace backseat {

struct PartEntry {
  // Into the field's parts.
  size_t index = 0;
  // What to type there.
  std::string text;
};

// `value` is as in HTML: 2027-03-15, 14:30, 14:30:05, 2027-03-15T14:30, 2027-03 or 2027-W11. The
// entries are in the order in which to make them, so that a day never meets the wrong month.
absl::StatusOr<std::vector<PartEntry>> PlanDate(std::span<const Facts> parts,
                                                absl::string_view value);

// What to type for one part alone, which takes a number, or else AM or PM.
absl::StatusOr<std::string> PlanPart(const Facts& part, absl::string_view value);

// Whether a part shows what was typed into it.
bool PartShows(const Facts& part, absl::string_view typed);

}  // namespace backseat
