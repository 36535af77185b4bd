#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

#include "absl/status/status.h"

// How a server knows a confined app of a private desktop, its own or another's. The mark is a hard
// limit of 0 on RLIMIT_LOCKS: Linux does not enforce that limit, children inherit it, and no
// process without privileges can raise it.
namespace backseat {

absl::Status MarkAsConfined();

// Also true if it cannot be told, as for a process that has ended.
bool MayBeConfined(pid_t pid);

// Process::generation. 0 if there is no such process.
uint64_t StartTicks(int32_t pid);

// Window.executable: a path, or the bare name that the process was started by if it hides that.
std::string ExecutableOf(int32_t pid);

}  // namespace backseat
