#pragma once

#include <map>
#include <string>
#include <string_view>

namespace backseat::console {

// The files of page/ by their names, as the build found them.
const std::map<std::string, std::string_view>& PageFiles();

}  // namespace backseat::console
