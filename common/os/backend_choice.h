#pragma once

#include <algorithm>

#include "common/os/process.h"

namespace backseat {

// One of the back ends that a service was built with.
template <typename Connect>
struct BackendKind {
  // Its folders' name, by which the conformance suite is told to test it.
  const char* name;
  // A session of this kind sets it.
  const char* variable;
  Connect* connect;
};

// The first whose session this is. Otherwise the last, whose error then says what is missing.
template <typename Kind, size_t kCount>
const Kind& ChooseBackend(const Kind (&kinds)[kCount]) {
  const Kind* found = std::ranges::find_if(
      kinds, [](const Kind& kind) { return !EnvironmentVariable(kind.variable).empty(); });
  return found == std::end(kinds) ? kinds[kCount - 1] : *found;
}

}  // namespace backseat
