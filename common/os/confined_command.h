#pragma once

#include <filesystem>
#include <string>
#include <vector>

// How the server has an app started on a private desktop that confines its apps.
namespace backseat {

// `backseat --confine STATE_DIR PROGRAM...` enters the sandbox, and becomes the program.
inline constexpr const char* kConfineFlag = "--confine";
// For the services of such a desktop, holds the path of `backseat`.
inline constexpr const char* kConfinerVariable = "BACKSEAT_CONFINER";

// What goes before an app's command line.
inline std::vector<std::string> ConfiningWords(const std::filesystem::path& confiner,
                                               const std::filesystem::path& state_dir) {
  return {confiner, kConfineFlag, state_dir};
}

}  // namespace backseat
