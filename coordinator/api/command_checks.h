#pragma once

#include <string>

#include "absl/status/status.h"
#include "backseat/v1/desktop.pb.h"

// As request_checks.h, for the actions on windows, apps and the clipboard.
namespace backseat {

// OK for any other kind of action.
absl::Status CheckCommand(const std::string& field, const v1::Action& action);

// The actions must all take a lease or all take none, and fit together.
absl::Status CheckCommandsTogether(const v1::ActRequest& request);

}  // namespace backseat
