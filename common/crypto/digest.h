#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "absl/strings/string_view.h"

struct evp_md_ctx_st;

namespace backseat {

// Each returns lower-case hex.
std::string Sha256Hex(absl::string_view bytes);
std::string HmacSha256Hex(absl::string_view key, absl::string_view bytes);
// Takes no longer where more of them is alike.
bool IsSameSecret(absl::string_view a, absl::string_view b);

// For bytes that come in pieces.
class Sha256 {
 public:
  Sha256();

  void Add(absl::string_view bytes);
  // Call it once.
  std::string Finish();

 private:
  std::shared_ptr<evp_md_ctx_st> context_;
};

// Empty unless `hex` is pairs of hex digits.
std::string FromHex(absl::string_view hex);

// Unguessable; twice as many digits as `byte_count`.
std::string RandomHex(size_t byte_count);

}  // namespace backseat
