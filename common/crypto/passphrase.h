#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace backseat {

// "scrypt:SALT:KEY", with a new salt. Making or checking one takes about 0.1 s and 32 MB.
std::string HashPassphrase(absl::string_view passphrase);

// Whether the text has that form.
bool IsPassphraseHash(absl::string_view text);

bool IsPassphraseOf(absl::string_view hash, absl::string_view passphrase);

// A line from the terminal, which does not show it; without a terminal, from standard input.
absl::StatusOr<std::string> ReadUnseen(const char* prompt, bool twice = false);

}  // namespace backseat
