#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "backseat/v1/action.pb.h"
#include "backseat/v1/observation.pb.h"
#include "backseat/v1/wait.pb.h"

// The command line names an element by its id, or as "ROLE:NAME" with either part left out.
namespace backseat::cli {

// Nothing for a word without a colon.
std::optional<v1::ElementQuery> ParseElementQuery(absl::string_view word);

// The id of the one element that matches. A whole name beats a part of one, and an
// element that shows beats one that does not. An error lists the candidates.
absl::StatusOr<std::string> LookUpElement(const v1::ElementQuery& query,
                                          const v1::Observation& seen);

// The action must be of a kind that can name an element.
void SetElementId(v1::Action& action, const std::string& id);

}  // namespace backseat::cli
