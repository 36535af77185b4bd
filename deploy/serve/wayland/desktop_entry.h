#pragma once

#include <absl/strings/string_view.h>

#include <optional>
#include <string>

// The text of a .desktop file, changed so that its app starts behind the proxy, and changed back.
// All other lines stay as they are.
namespace backseat::cli {

// The first value of that key in the main group, or nothing.
std::string EntryValue(absl::string_view entry, absl::string_view key);

// Every command goes through `backseat`, which is the path of that program. `is_copy` notes that
// the file was made for this, and hides one of the system's.
std::string WithProxy(absl::string_view entry, const std::string& backseat, bool is_copy);

bool HasProxy(absl::string_view entry);
// Absent if the file was a copy, and is to be removed.
std::optional<std::string> WithoutProxy(absl::string_view entry);

}  // namespace backseat::cli
