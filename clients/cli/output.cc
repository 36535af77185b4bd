#include "clients/cli/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <iostream>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/crypto/digest.h"
#include "common/os/files.h"
#include "common/os/process.h"
#include "google/protobuf/util/json_util.h"

namespace backseat::cli {

absl::Status Print(absl::string_view text) { return WriteAll(STDOUT_FILENO, text, "the output"); }

void Complain(absl::string_view message) { std::cerr << "backseat: " << message << '\n'; }

int Conclude(const absl::StatusOr<ExitCode>& end) {
  if (end.ok()) return static_cast<int>(*end);
  Complain(end.status().message());
  return static_cast<int>(absl::IsInvalidArgument(end.status()) ? ExitCode::kBadUsage
                                                                : ExitCode::kFailed);
}

std::string ForStandardOutput(const std::string& text) {
  return isatty(STDOUT_FILENO) == 0 ? text : Quote(text, text.size()) + "\n";
}

std::string ToJsonLine(const google::protobuf::Message& message) {
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(message, &json);
  if (!status.ok()) Complain("cannot write the answer as JSON: " + std::string(status.message()));
  return json + "\n";
}

absl::StatusOr<std::string> ReadInput(const std::string& path) {
  if (path != "-") return ReadFile(path);
  std::ostringstream text;
  text << std::cin.rdbuf();
  return std::move(text).str();
}

absl::Status OutputFile::Write(absl::string_view piece) {
  if (!file_.valid()) {
    file_ = UniqueFd(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    if (!file_.valid()) return absl::ErrnoToStatus(errno, "cannot write " + path_.string());
  }
  return WriteAll(file_.get(), piece, path_);
}

absl::Status WriteOutput(const std::filesystem::path& path, absl::string_view content) {
  return OutputFile(path).Write(content);
}

absl::Status WriteWhole(const std::filesystem::path& path,
                        const std::function<absl::Status(OutputFile&)>& write) {
  const std::filesystem::path whole = weakly_canonical(absolute(path));
  const bool in_place = is_other(path);
  const std::filesystem::path part =
      in_place ? path : whole.parent_path() / (".backseat-" + RandomHex(8));
  OutputFile file(part);
  absl::Status written = write(file);
  if (in_place) return written;
  if (written.ok() && std::rename(part.c_str(), whole.c_str()) != 0) {
    written = absl::ErrnoToStatus(errno, "cannot write " + path.string());
  }
  unlink(part.c_str());
  return written;
}

absl::Status CheckWritable(const std::filesystem::path& path) {
  if (path == "-") {
    return absl::InvalidArgumentError(
        "the answer takes standard output; name a file, or use --json");
  }
  const std::string failure = "cannot write " + path.string();
  if (std::filesystem::is_directory(path)) return absl::ErrnoToStatus(EISDIR, failure);
  const std::filesystem::path needed =
      std::filesystem::exists(path) ? path : std::filesystem::absolute(path).parent_path();
  return access(needed.c_str(), W_OK) == 0 ? absl::OkStatus() : absl::ErrnoToStatus(errno, failure);
}

absl::Status WriteSecret(const std::filesystem::path& path, absl::string_view content) {
  if (path.empty()) {
    struct stat output{};
    if (fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode) &&
        fchmod(STDOUT_FILENO, 0600) != 0) {
      return absl::ErrnoToStatus(errno, "give --output, since the output cannot be made private");
    }
    return Print(content);
  }
  if (std::filesystem::is_other(path)) return WriteOutput(path, content);
  return ReplaceFile(std::filesystem::weakly_canonical(path), content, Survives::kPowerLoss);
}

absl::Status CheckSecretWritable(const std::filesystem::path& path) {
  if (path.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(CheckWritable(path));
  if (std::filesystem::is_other(path)) return absl::OkStatus();
  const std::filesystem::path folder = weakly_canonical(absolute(path)).parent_path();
  if (access(folder.c_str(), W_OK) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot make a file in " + folder.string());
}

absl::Status BecomeProgram(const char* name, char** argv) {
  const std::filesystem::path program = ProgramFolder() / name;
  execv(program.c_str(), argv);
  const int error = errno;
  return absl::ErrnoToStatus(
      error, "cannot start " + program.string() + ", which belongs beside `backseat`");
}

std::string ShellQuote(const std::string& word) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("/._-:=,", c);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  return absl::StrCat("'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}), "'");
}

}  // namespace backseat::cli
