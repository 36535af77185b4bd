#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <map>

#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/os/files.h"
#include "common/os/process.h"
#include "deploy/serve/session_apps.h"
#include "deploy/serve/wayland/desktop_entry.h"

namespace backseat::cli {
namespace {

namespace fs = std::filesystem;

struct Entry {
  fs::path file;
  std::string text;
};

// The user's own comes first.
std::vector<fs::path> EntryFolders() {
  const std::string own = EnvironmentVariable("XDG_DATA_HOME");
  const std::string others = EnvironmentVariable("XDG_DATA_DIRS");
  std::vector<std::string> folders = absl::StrSplit(
      others.empty() ? "/usr/local/share:/usr/share" : others, ':', absl::SkipEmpty());
  folders.insert(folders.begin(),
                 own.empty() ? EnvironmentVariable("HOME") + "/.local/share" : own);
  std::vector<fs::path> paths(folders.begin(), folders.end());
  for (fs::path& path : paths) path /= "applications";
  return paths;
}

// By their ids, without ".desktop": those that count.
std::map<std::string, Entry> ReadEntries() {
  std::map<std::string, Entry> entries;
  for (const fs::path& folder : EntryFolders()) {
    std::error_code error;
    for (fs::recursive_directory_iterator it(folder, error), end; it != end; it.increment(error)) {
      if (it->path().extension() != ".desktop") continue;
      const std::string inside = it->path().lexically_relative(folder).replace_extension();
      entries.try_emplace(absl::StrReplaceAll(inside, {{"/", "-"}}), it->path(),
                          ReadFile(it->path()).value_or(""));
    }
  }
  std::erase_if(entries,
                [](const auto& one) { return EntryValue(one.second.text, "Exec").empty(); });
  return entries;
}

absl::StatusOr<std::string> ChooseEntry(const std::map<std::string, Entry>& entries,
                                        absl::string_view app) {
  const std::string wanted = FoldCase(absl::StripSuffix(app, ".desktop"));
  std::vector<std::string> matches;
  std::vector<std::string> by_program;
  for (const auto& [id, entry] : entries) {
    if (FoldCase(id) == wanted) return id;
    const std::string command = EntryValue(WithoutProxy(entry.text).value_or(entry.text), "Exec");
    const fs::path program = command.substr(0, command.find(' '));
    const bool is_named =
        FoldCase(EntryValue(entry.text, "Name")) == wanted || FoldCase(id).ends_with("." + wanted);
    if (EntryValue(entry.text, "NoDisplay") == "true") continue;
    if (is_named) matches.push_back(id);
    if (program.filename() == wanted) by_program.push_back(id);
  }
  if (matches.empty()) matches = by_program;
  if (matches.size() == 1) return matches.front();
  return absl::InvalidArgumentError(
      matches.empty() ? absl::StrCat("no app is called ", Quote(app),
                                     "; give its name in the menu, or that of its .desktop file")
                      : "several apps match; give one of " + absl::StrJoin(matches, ", "));
}

absl::Status WriteEntry(const fs::path& file, const std::string& text) {
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  const fs::perms mode = fs::exists(file) ? fs::status(file).permissions() : fs::perms(0644);
  RETURN_IF_ERROR(ReplaceFile(file, text, Survives::kPowerLoss));
  fs::permissions(file, mode, ignored);
  return absl::OkStatus();
}

absl::StatusOr<std::string> ChangeEntry(const std::string& app, bool undo) {
  const std::map<std::string, Entry> entries = ReadEntries();
  ASSIGN_OR_RETURN(const std::string id, ChooseEntry(entries, app));
  const Entry& entry = entries.at(id);
  const fs::path folder = EntryFolders().front();
  const bool is_own = entry.file.string().starts_with(folder.string() + "/");
  // A link may lead to a folder of settings that the user keeps.
  const fs::path file = is_own ? fs::canonical(entry.file) : folder / (id + ".desktop");
  if (!undo) {
    RETURN_IF_ERROR(WriteEntry(file, WithProxy(entry.text, ProgramFolder() / "backseat", !is_own)));
    return absl::StrCat(Quote(id), " starts within reach from now on; quit it if it is running\n");
  }
  if (!is_own || !HasProxy(entry.text)) return absl::StrCat(Quote(id), " was not changed\n");
  if (const std::optional<std::string> text = WithoutProxy(entry.text)) {
    RETURN_IF_ERROR(WriteEntry(file, *text));
  } else if (unlink(entry.file.c_str()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot remove " + entry.file.string());
  }
  return absl::StrCat(Quote(id), " starts as before\n");
}

std::string ListChangedEntries() {
  std::string list;
  for (const auto& [id, entry] : ReadEntries()) {
    if (HasProxy(entry.text)) absl::StrAppend(&list, id, "\n");
  }
  return list;
}

}  // namespace

void AddAlwaysCommand(CommandLine& line) {
  Command command =
      line.Add("Serving", "always", "Have an app's icon start it within reach on Wayland");
  auto& app = command.Keep<std::string>();
  auto& undo = command.Keep<bool>();
  command.Value("app", "APP",
                "Its name in the menu, or its program's. Without one, list those that do",
                [&](absl::string_view word) {
                  app = std::string(word);
                  return absl::OkStatus();
                });
  command.Flag("--undo", "Have it start as before", [&] { undo = true; });
  command.Example("backseat always firefox-esr");
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    if (app.empty() && undo) return absl::InvalidArgumentError("--undo needs an app");
    ASSIGN_OR_RETURN(const std::string text,
                     app.empty() ? ListChangedEntries() : ChangeEntry(app, undo));
    RETURN_IF_ERROR(Print(text));
    return ExitCode::kDone;
  });
}

}  // namespace backseat::cli
