#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace backseat {

// Each fuzzer defines this, and aborts where a promise is broken.
void Fuzz(const std::string& bytes);

inline void Require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace backseat

// NOLINTNEXTLINE(misc-definitions-in-headers): a fuzzer is one source file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  backseat::Fuzz(std::string(data, data + size));
  return 0;
}
