# shellcheck shell=bash disable=SC2034
# What stands in for a Mac's headers and libraries.

# shellcheck source=tests/conda_tools.sh
source "$(dirname "${BASH_SOURCE[0]}")/../conda_tools.sh"

need_mac_tools() {
  # Zig ships the headers of Apple's libc, and libc++.
  zig=$(prefix_with zig=0.15.2 zig)/lib/zig
  # The libraries in Homebrew's versions, which are years ahead of Debian's.
  libraries=$(prefix_with 'libgrpc=1.83 cli11 cpp-httplib gmock gtest isa-l libjpeg-turbo libsqlite libutf8proc nlohmann_json prometheus-cpp spdlog tomlplusplus xxhash zlib' protoc)
  # Apart, as conda-forge builds gRPC on OpenSSL 3.
  openssl=$(prefix_with openssl=4.0 openssl)
}
