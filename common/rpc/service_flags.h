#pragma once

#include <filesystem>

namespace backseat {

// The command line of the capture and input services: --state-dir DIR. Exits
// after --help or a mistake.
std::filesystem::path ParseStateDirFlag(int argc, char** argv, const char* description);

}  // namespace backseat
