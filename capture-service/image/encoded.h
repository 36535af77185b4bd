#pragma once

#include <cstddef>
#include <string>

namespace backseat::capture {

struct Encoded {
  // The size of the whole file.
  size_t size = 0;
  // The file, or nothing if it is over the limit.
  std::string data;
};

}  // namespace backseat::capture
