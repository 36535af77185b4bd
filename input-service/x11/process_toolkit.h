#pragma once

#include "absl/strings/str_cat.h"
#include "common/files.h"
#include "input-service/route_choice.h"

namespace backseat::x11 {

// Reads all that the process has mapped, so callers remember the answer.
inline Toolkit ToolkitOfProcess(int32_t pid) {
  return ToolkitOfMappedFiles(ReadFile(absl::StrCat("/proc/", pid, "/maps")).value_or(""));
}

}  // namespace backseat::x11
