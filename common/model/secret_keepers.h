#pragma once

#include "absl/strings/string_view.h"

namespace backseat {

// Whether this is the Window.app, or the file name of the Window.executable, of a password manager
// or an authentication prompt, in any letter case.
bool IsSecretKeeper(absl::string_view name);

}  // namespace backseat
