#include "clients/cpp/address.h"

#include <arpa/inet.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace backseat::cli {

std::string Address::ToString() const {
  return absl::StrContains(host, ':') ? absl::StrCat("[", host, "]:", port)
                                      : absl::StrCat(host, ":", port);
}

absl::StatusOr<std::string> ParseHost(absl::string_view word) {
  constexpr size_t kLongestName = 253;
  const std::string host(word);
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains(".-_", c);
  };
  in6_addr ignored{};
  if ((!host.empty() && host.size() <= kLongestName && std::ranges::all_of(host, is_plain)) ||
      inet_pton(AF_INET6, host.c_str(), &ignored) == 1) {
    return host;
  }
  return absl::InvalidArgumentError("takes a DNS name or an IP address, without a port");
}

absl::StatusOr<Address> ParseAddress(absl::string_view word) {
  constexpr int kLastPort = 65535;
  const size_t colon = word.rfind(':');
  absl::string_view name = word.substr(0, colon);
  const bool bracketed = absl::StartsWith(name, "[") && absl::EndsWith(name, "]");
  if (bracketed) name = name.substr(1, name.size() - 2);
  const absl::StatusOr<std::string> host = ParseHost(name);
  int port = 0;
  if (colon != absl::string_view::npos && host.ok() && bracketed == absl::StrContains(name, ':') &&
      absl::SimpleAtoi(word.substr(colon + 1), &port) && port >= 1 && port <= kLastPort) {
    return Address{*host, port};
  }
  return absl::InvalidArgumentError(
      "takes HOST:PORT without a scheme, such as desk.example.com:7443 or [::1]:7443");
}

absl::StatusOr<Address> ParseListenAddress(absl::string_view word) {
  return absl::StartsWith(word, ":") ? ParseAddress(absl::StrCat("[::]", word))
                                     : ParseAddress(word);
}

}  // namespace backseat::cli
