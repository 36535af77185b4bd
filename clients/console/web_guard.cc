#include "clients/console/web_guard.h"

#include <arpa/inet.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "clients/cpp/settings.h"
#include "common/crypto/digest.h"

namespace backseat::console {
namespace {

// Of "HOST" or "HOST:PORT".
absl::StatusOr<cli::Address> ReadAuthority(absl::string_view authority, int default_port) {
  const std::string lower = absl::AsciiStrToLower(authority);
  const bool has_port = absl::StrContains(lower, ':') && !lower.ends_with(']');
  return cli::ParseAddress(has_port ? lower : absl::StrCat(lower, ":", default_port));
}

}  // namespace

bool IsLoopback(absl::string_view host) {
  in_addr address{};
  const bool is_numeric = inet_pton(AF_INET, std::string(host).c_str(), &address) == 1;
  return is_numeric ? ntohl(address.s_addr) >> 24U == 127 : host == "localhost" || host == "::1";
}

absl::StatusOr<std::string> ParseOrigin(absl::string_view url) {
  const bool has_tls = absl::ConsumePrefix(&url, "https://");
  const bool has_scheme = has_tls || absl::ConsumePrefix(&url, "http://");
  const int usual_port = has_tls ? 443 : 80;
  const absl::StatusOr<cli::Address> address =
      ReadAuthority(absl::StripSuffix(url, "/"), usual_port);
  if (!has_scheme || !address.ok() || !(has_tls || IsLoopback(address->host))) {
    return absl::InvalidArgumentError("takes https://HOST or https://HOST:PORT, without a path");
  }
  return absl::StrCat(has_tls ? "https://" : "http://",
                      absl::StripSuffix(address->ToString(), absl::StrCat(":", usual_port)));
}

// The port does not count, since a tunnel changes it.
bool WebGuard::KnowsHost(absl::string_view host) const {
  const absl::StatusOr<cli::Address> given = ReadAuthority(host, 1);
  const absl::StatusOr<cli::Address> own = ReadAuthority(origin.substr(origin.rfind('/') + 1), 1);
  return given.ok() && (IsLoopback(given->host) || (own.ok() && given->host == own->host));
}

bool WebGuard::IsOwnPage(absl::string_view host, absl::string_view its_origin) const {
  return KnowsHost(host) && (its_origin == origin ||
                             its_origin == absl::StrCat(has_tls ? "https://" : "http://", host));
}

bool WebGuard::HasSecret(absl::string_view authorization) const {
  return !secret.empty() && absl::ConsumePrefix(&authorization, "Bearer ") &&
         IsSameSecret(authorization, secret);
}

}  // namespace backseat::console
