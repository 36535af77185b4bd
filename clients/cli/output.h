#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/os/unique_fd.h"
#include "google/protobuf/message.h"

// The command's own streams and files.
namespace backseat::cli {

// Scripts rely on these numbers.
enum class ExitCode : uint8_t {
  kDone = 0,
  // No input was sent.
  kFailed = 1,
  kBadUsage = 2,
  // Also a wait whose condition was not met.
  kRefused = 3,
  kPartial = 4,
  // Also a wait that cannot tell.
  kUnknown = 5,
};

// To standard output, and to standard error under the program's name.
absl::Status Print(absl::string_view text);
void Complain(absl::string_view message);
// Complains of an error, and gives main's return value.
int Conclude(const absl::StatusOr<ExitCode>& end);

// An app's text: as it is for a pipe or a file, and quoted for a terminal.
std::string ForStandardOutput(const std::string& text);

// Protobuf's JSON mapping, as one whole line. It escapes whatever a terminal would act on.
std::string ToJsonLine(const google::protobuf::Message& message);

// "-" is standard input.
absl::StatusOr<std::string> ReadInput(const std::string& path);

// A file that is written piece by piece, and is not touched before the first piece. It is written
// in place, so `path` may be a device or a pipe. A new file has mode 0600.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path) : path_(std::move(path)) {}
  absl::Status Write(absl::string_view piece);

 private:
  std::filesystem::path path_;
  UniqueFd file_;
};

// The same in one piece.
absl::Status WriteOutput(const std::filesystem::path& path, absl::string_view content);
// The same for pieces that may stop coming: an earlier file stays unless `write` succeeds.
absl::Status WriteWhole(const std::filesystem::path& path,
                        const std::function<absl::Status(OutputFile&)>& write);
// Says beforehand whether that is likely to work, and changes nothing.
absl::Status CheckWritable(const std::filesystem::path& path);

// For a token or a private key. A file is replaced by one of mode 0600, so whoever has the old one
// open does not see the secret. An empty path is standard output; if that is a file, it gets the
// mode first.
absl::Status WriteSecret(const std::filesystem::path& path, absl::string_view content);
absl::Status CheckSecretWritable(const std::filesystem::path& path);

// Runs the program of this name beside ours in its place, with the same words.
absl::Status BecomeProgram(const char* name, char** argv);

// One word of a shell command.
std::string ShellQuote(const std::string& word);

}  // namespace backseat::cli
