#pragma once

#include <filesystem>
#include <string>
#include <vector>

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

// How to reach a remote server, and as whom. docs/guide/remote.md describes the file.
struct Settings {
  // The file, unless `path` is empty, then the environment, then `address` unless it is empty.
  static absl::StatusOr<Settings> Load(const std::filesystem::path& path,
                                       const std::string& address);
  // An error if a variable is set that only a remote server has a use for.
  static absl::Status CheckNoneInEnvironment();
  std::string ToJson() const;

  std::string address;
  // The name to expect in the server's certificate. Empty: the address's host.
  std::string server_name;
  // For a proxy in front of many desktops.
  std::string desktop;
  std::string token;
  // The ids of the keys to trust. Empty: none is pinned.
  std::vector<std::string> receipt_keys;
  // Each is PEM. An empty `ca` stands for the system's roots.
  std::string ca;
  std::string certificate;
  std::string key;
};

}  // namespace backseat::cli
