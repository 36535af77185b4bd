#include "common/state/access/toml_table.h"

#include <algorithm>
#include <limits>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"

namespace backseat {
namespace {

absl::Status ErrorAt(const toml::source_region& where, absl::string_view message) {
  return absl::InvalidArgumentError(
      absl::StrCat(where.path ? *where.path : "", ":", where.begin.line, ": ", message));
}

}  // namespace

absl::StatusOr<toml::table> ParseVersionedToml(absl::string_view text, const std::string& file) {
  if (absl::StrContains(text, '\0')) {
    return absl::InvalidArgumentError(file + ":1: this is not UTF-8 text; save it as UTF-8");
  }
  toml::table root;
  try {
    root = toml::parse(std::string_view(text.data(), text.size()), std::string_view(file));
  } catch (const toml::parse_error& error) {
    return ErrorAt(error.source(), ToValidUtf8(std::string(error.description())));
  }
  const toml::node* version = root.get("version");
  if (version == nullptr) {
    return absl::InvalidArgumentError(file + ":1: the file must start with `version = 1`");
  }
  if (version->value_exact<int64_t>() != 1) {
    return TomlTable::Error(*version,
                            "this release reads only `version = 1`; correct it, or upgrade");
  }
  return root;
}

absl::Status TomlTable::Error(const toml::node& where, absl::string_view message) {
  return ErrorAt(where.source(), message);
}

absl::Status TomlTable::AllowOnly(std::initializer_list<absl::string_view> keys) const {
  for (const auto& [key, value] : table_) {
    const std::string name(key.str());
    if (std::ranges::find(keys, name) != keys.end()) continue;
    return ErrorAt(key.source(), absl::StrCat("unknown key ", Quote(name), "; this table takes ",
                                              absl::StrJoin(keys, ", ")));
  }
  return absl::OkStatus();
}

absl::Status TomlTable::Require(const char* key) const {
  if (Has(key)) return absl::OkStatus();
  return Error(table_, absl::StrCat("this table has no `", key, "`; add it"));
}

absl::StatusOr<std::string> TomlTable::String(const char* key) const {
  const toml::node* value = table_.get(key);
  if (value == nullptr) return "";
  if (value->is_string()) return value->as_string()->get();
  return Error(*value, absl::StrCat("`", key, "` must be text in quotes"));
}

absl::StatusOr<std::vector<TomlTable::Text>> TomlTable::Strings(const char* key) const {
  std::vector<Text> texts;
  const toml::node* value = table_.get(key);
  if (value == nullptr) return texts;
  const std::string cure = absl::StrCat("`", key, R"(` must be a list of texts, as in ["a", "b"])");
  if (!value->is_array()) return Error(*value, cure);
  for (const toml::node& item : *value->as_array()) {
    if (!item.is_string()) return Error(item, cure);
    texts.push_back({item.as_string()->get(), &item});
    if (absl::StrContains(texts.back().value, '\0')) {
      return Error(item, "this text has a NUL character; remove it");
    }
  }
  return texts;
}

absl::StatusOr<bool> TomlTable::Boolean(const char* key) const {
  const toml::node* value = table_.get(key);
  if (value == nullptr) return false;
  if (value->is_boolean()) return value->as_boolean()->get();
  return Error(*value, absl::StrCat("`", key, "` must be true or false, without quotes"));
}

absl::StatusOr<uint32_t> TomlTable::Count(const char* key, uint32_t least) const {
  constexpr int64_t kMost = std::numeric_limits<int32_t>::max();
  const toml::node* value = table_.get(key);
  if (value == nullptr) return 0U;
  const std::optional<int64_t> count = value->value_exact<int64_t>();
  if (count && *count >= least && *count <= kMost) return static_cast<uint32_t>(*count);
  return Error(*value, absl::StrCat("`", key, "` must be a whole number from ", least, " to ",
                                    kMost, ", without quotes"));
}

absl::StatusOr<std::optional<TomlTable>> TomlTable::Table(const char* key) const {
  const toml::node* value = table_.get(key);
  if (value == nullptr) return std::optional<TomlTable>();
  if (value->is_table()) return std::optional(TomlTable(*value->as_table()));
  return Error(*value, absl::StrCat("`", key, "` must be a table"));
}

absl::StatusOr<std::vector<std::pair<std::string, TomlTable>>> TomlTable::NamedTables(
    const char* key) const {
  std::vector<std::pair<std::string, TomlTable>> tables;
  const toml::node* parent = table_.get(key);
  if (parent == nullptr) return tables;
  const std::string cure = absl::StrCat("each entry of `", key, "` is a table: [", key, ".NAME]");
  if (!parent->is_table()) return Error(*parent, cure);
  for (const auto& [name, value] : *parent->as_table()) {
    if (!value.is_table() || name.empty()) return Error(value, cure);
    tables.emplace_back(name.str(), TomlTable(*value.as_table()));
  }
  return tables;
}

}  // namespace backseat
