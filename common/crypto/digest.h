#pragma once

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"

namespace backseat {

// Each returns lower-case hex.
std::string Sha256Hex(absl::string_view bytes);
std::string HmacSha256Hex(absl::string_view key, absl::string_view bytes);
// Unguessable; twice as many digits as `byte_count`.
std::string RandomHex(size_t byte_count);

}  // namespace backseat
