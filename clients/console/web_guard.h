// Which requests the console answers. Any page in the person's browser can send it some.

#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace backseat::console {

// An IPv6 address is without brackets.
bool IsLoopback(absl::string_view host);

// A URL without a path, as a browser writes its Origin. An error reads on after an option's name.
absl::StatusOr<std::string> ParseOrigin(absl::string_view url);

struct WebGuard {
  // Of the header. A name that is not ours may have been pointed at this machine by a stranger.
  bool KnowsHost(absl::string_view host) const;
  // Whether a request with these headers is from our own page.
  bool IsOwnPage(absl::string_view host, absl::string_view its_origin) const;
  bool HasSecret(absl::string_view authorization) const;

  // That of the link.
  std::string origin;
  bool has_tls = false;
  std::string secret;
};

}  // namespace backseat::console
