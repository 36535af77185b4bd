#include "clients/cpp/settings.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/crypto/certificates.h"
#include "common/os/files.h"
#include "common/os/process.h"
#include "nlohmann/json.hpp"

namespace backseat::cli {
namespace {

using Json = nlohmann::ordered_json;
using std::filesystem::path;

constexpr const char* kReceiptKeys = "receipt_keys";

struct TextSetting {
  const char* name;
  std::string Settings::* value;
  bool is_pem;
};

constexpr std::array<TextSetting, 7> kTextSettings = {{
    {"address", &Settings::address, false},
    {"server_name", &Settings::server_name, false},
    {"desktop", &Settings::desktop, false},
    {"token", &Settings::token, false},
    {"ca", &Settings::ca, true},
    {"certificate", &Settings::certificate, true},
    {"key", &Settings::key, true},
}};

template <typename... Parts>
absl::Status Mistake(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

std::string VariableName(const char* setting) {
  return "BACKSEAT_" + absl::AsciiStrToUpper(setting);
}

std::string Variable(const char* setting) {
  return EnvironmentVariable(VariableName(setting).c_str());
}

absl::Status Set(const TextSetting& setting, const std::string& text, const path& folder,
                 Settings& settings) {
  std::string& value = settings.*setting.value;
  value = setting.is_pem ? text : std::string(absl::StripAsciiWhitespace(text));
  if (!setting.is_pem || text.empty() || absl::StrContains(text, "-----BEGIN")) {
    return absl::OkStatus();
  }
  const absl::StatusOr<std::string> pem = ReadFile(folder / text);
  // The text may be a key that has lost its first line, so it is not repeated.
  if (!pem.ok()) {
    return Mistake("the setting ", setting.name, " is neither PEM nor a file that can be read");
  }
  value = *pem;
  return absl::OkStatus();
}

// The parser's own message would repeat the text, which holds secrets.
absl::StatusOr<Json> ParseJson(const std::string& text, const path& file) {
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const auto* syntax = dynamic_cast<const Json::parse_error*>(&error);
    const std::string before = text.substr(0, syntax == nullptr ? 0 : syntax->byte - 1);
    return Mistake(file.string(), ":", std::ranges::count(before, '\n') + 1,
                   ": this is not JSON in UTF-8; give the file that `backseat authorize` printed");
  }
}

absl::Status ReadSettingsFile(const path& file, Settings& settings) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(file));
  ASSIGN_OR_RETURN(const Json json, ParseJson(text, file));
  if (!json.is_object() || json.value("version", Json()) != 1) {
    return Mistake(file.string(), R"( lacks "version": 1; correct it, or upgrade)");
  }
  for (const auto& item : json.items()) {
    const std::string& name = item.key();
    const Json& value = item.value();
    if (name == "version") continue;
    if (name == kReceiptKeys) {
      if (!value.is_array() || !std::ranges::all_of(value, &Json::is_string)) {
        return Mistake(file.string(), ": receipt_keys must be a list of texts");
      }
      settings.receipt_keys = value.get<std::vector<std::string>>();
      continue;
    }
    const auto* const setting = std::ranges::find(kTextSettings, name, &TextSetting::name);
    if (setting == kTextSettings.end()) {
      return Mistake(file.string(), ": unknown key ", Quote(name), "; correct or remove it");
    }
    if (!value.is_string()) return Mistake(file.string(), ": ", name, " must be text in quotes");
    RETURN_IF_ERROR(Set(*setting, value.get<std::string>(), file.parent_path(), settings));
  }
  return absl::OkStatus();
}

absl::Status Check(const Settings& settings) {
  if (settings.address.empty()) {
    return Mistake("the settings have no address; add one as HOST:PORT, or set BACKSEAT_ADDRESS");
  }
  if (const auto address = ParseAddress(settings.address); !address.ok()) {
    return Mistake("the setting address ", address.status().message());
  }
  if (!std::ranges::all_of(settings.token + settings.desktop, absl::ascii_isprint)) {
    return Mistake("the settings token and desktop must be printable ASCII");
  }
  if (const auto ca = ReadCertificate(settings.ca); !settings.ca.empty() && !ca.ok()) {
    return Mistake("the setting ca ", ca.status().message());
  }
  if (settings.certificate.empty() && settings.key.empty()) {
    if (!settings.token.empty()) return absl::OkStatus();
    return Mistake(
        "the settings have neither a token nor a certificate; give --settings the file that "
        "`backseat authorize` printed, or set BACKSEAT_TOKEN");
  }
  const absl::Status pair = CheckKeyPair({settings.certificate, settings.key});
  return pair.ok() ? pair : Mistake("the setting certificate or key ", pair.message());
}

}  // namespace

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

absl::StatusOr<Settings> Settings::Load(const std::filesystem::path& path,
                                        const std::string& address) {
  Settings settings;
  if (!path.empty()) RETURN_IF_ERROR(ReadSettingsFile(path, settings));
  for (const TextSetting& setting : kTextSettings) {
    const std::string text = Variable(setting.name);
    if (!text.empty()) RETURN_IF_ERROR(Set(setting, text, "", settings));
  }
  if (const std::string ids = Variable(kReceiptKeys); !ids.empty()) {
    settings.receipt_keys = absl::StrSplit(ids, absl::ByAnyChar(", "), absl::SkipEmpty());
  }
  if (!address.empty()) settings.address = address;
  RETURN_IF_ERROR(Check(settings));
  return settings;
}

absl::Status Settings::CheckNoneInEnvironment() {
  for (const TextSetting& setting : kTextSettings) {
    if (Variable(setting.name).empty()) continue;
    return Mistake(VariableName(setting.name),
                   " is for a remote server, but there is no address; set BACKSEAT_SETTINGS or "
                   "BACKSEAT_ADDRESS, or unset it to work on this machine's desktop");
  }
  return absl::OkStatus();
}

std::string Settings::ToJson() const {
  Json json = {{"version", 1}};
  for (const TextSetting& setting : kTextSettings) {
    if (!(this->*setting.value).empty()) json[setting.name] = ToValidUtf8(this->*setting.value);
  }
  if (!receipt_keys.empty()) json[kReceiptKeys] = receipt_keys;
  return json.dump(2) + "\n";
}

}  // namespace backseat::cli
