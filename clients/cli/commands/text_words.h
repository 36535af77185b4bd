#pragma once

#include <functional>
#include <string>

#include "absl/strings/str_cat.h"
#include "clients/cli/output.h"
#include "clients/cli/values.h"

namespace backseat::cli {

// The content of a file that an option names. An error reads on after the option's name.
inline absl::StatusOr<std::string> ReadNamed(absl::string_view path) {
  absl::StatusOr<std::string> content = ReadInput(std::string(path));
  if (content.ok()) return content;
  return absl::InvalidArgumentError(absl::StrCat("is of no use: ", content.status().message()));
}

// A text, as a word or from --file.
inline void AddText(Command command, const std::function<void(const std::string&)>& use) {
  const Setter set = Then(ParseText, use);
  const auto read = [set](absl::string_view path) -> absl::Status {
    ASSIGN_OR_RETURN(const std::string content, ReadNamed(path));
    return set(content);
  };
  const Option word =
      command.Value("text", "TEXT", "If it starts with a dash, put it last, after --", set);
  command.Value("--file", "FILE", "Take the text from here; - is standard input", read)
      .Excludes(word);
}

}  // namespace backseat::cli
