#pragma once

#include <toml++/toml.h>

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace backseat {

// Parses a file that starts with `version = 1`. Errors start with "FILE:LINE: ".
absl::StatusOr<toml::table> ParseVersionedToml(absl::string_view text, const std::string& file);

// Reads one table strictly. Errors are INVALID_ARGUMENT and start with "FILE:LINE: ".
class TomlTable {
 public:
  struct Text {
    std::string value;
    const toml::node* node;
  };

  explicit TomlTable(const toml::table& table) : table_(table) {}

  static absl::Status Error(const toml::node& where, absl::string_view message);

  absl::Status AllowOnly(std::initializer_list<absl::string_view> keys) const;
  absl::Status Require(const char* key) const;
  bool Has(const char* key) const { return table_.contains(key); }
  const toml::table& node() const { return table_; }

  // An absent key gives the empty value, false or 0.
  absl::StatusOr<std::string> String(const char* key) const;
  absl::StatusOr<std::vector<Text>> Strings(const char* key) const;
  absl::StatusOr<bool> Boolean(const char* key) const;
  absl::StatusOr<uint32_t> Count(const char* key, uint32_t least) const;
  absl::StatusOr<std::optional<TomlTable>> Table(const char* key) const;
  // Each [key.NAME], with its name.
  absl::StatusOr<std::vector<std::pair<std::string, TomlTable>>> NamedTables(const char* key) const;

 private:
  const toml::table& table_;
};

}  // namespace backseat
