#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace backseat::cli {

struct Address {
  // "HOST:PORT", with an IPv6 address in brackets.
  std::string ToString() const;

  // A DNS name or an IP address, without brackets.
  std::string host;
  int port = 0;
};

// An error reads on after the name of a flag or a setting.
absl::StatusOr<std::string> ParseHost(absl::string_view word);
absl::StatusOr<Address> ParseAddress(absl::string_view word);
// Also takes ":PORT", for every interface.
absl::StatusOr<Address> ParseListenAddress(absl::string_view word);

}  // namespace backseat::cli
