#pragma once

#include <string>

#include "clients/console/desktops.h"
#include "clients/console/views.h"

namespace backseat::console {

// Answers one call of the page's. Its body has `desktop` and `request`. None of them can act as an
// agent does, or get past the policy.
absl::StatusOr<Json> AnswerCall(Desktops& desktops, const std::string& name, const Json& body);

}  // namespace backseat::console
