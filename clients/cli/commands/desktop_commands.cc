// Commands on whole windows, on apps and on the clipboard.
#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "clients/cli/act.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/commands/text_words.h"
#include "clients/cli/values.h"
#include "common/base/utf8.h"
#include "common/model/windows.h"

namespace backseat::cli {
namespace {

constexpr const char* kWindows = "Arranging windows";
constexpr const char* kApps = "Apps and the clipboard";

// The flags of an action that spends a lease, and that action.
v1::Action& AddLeased(Command command) {
  auto& flags = command.Keep<ActFlags>();
  flags.AddTo(command);
  command.Runs([&] { return Act(flags); });
  return *flags.request.add_actions();
}

// The open windows that the flags name, which are all of one app.
absl::StatusOr<std::vector<v1::Window>> FindOpenWindows(const Connection& server,
                                                        const TargetFlags& target) {
  if (!target.names_window()) {
    return absl::InvalidArgumentError("give --window, --pid, --app or --title");
  }
  ASSIGN_OR_RETURN(const auto apps, server.Call<v1::ListAppsResponse>(v1::ListAppsRequest()));
  std::vector<v1::Window> found;
  std::string names;
  for (const v1::App& app : apps.running()) {
    for (const v1::Window& window : app.windows()) {
      if (!Matches(target.window, window)) continue;
      found.push_back(window);
      absl::StrAppend(&names, "\n  ", Describe(window), " pid=", window.pid());
    }
  }
  if (found.empty()) return absl::NotFoundError("no open window matches; see `backseat apps`");
  if (found.front().pid() == found.back().pid()) return found;
  return absl::InvalidArgumentError("windows of several apps match; give --pid or --window:" +
                                    names);
}

// Fills in what the action names. A retry names what the first try did, which may be gone by now.
using Aim = std::function<void(const std::vector<v1::Window>& matches, v1::Action& action)>;
using Recall = std::function<void(const v1::Action& first, v1::Action& action)>;

void RunsOnOpenWindows(Command command, ActFlags& flags, const Aim& aim, const Recall& recall) {
  flags.target.AddWindowFlags(command);
  flags.AddWithoutLease(command);
  command.Runs([&flags, aim, recall]() -> absl::StatusOr<ExitCode> {
    ASSIGN_OR_RETURN(const Connection server, flags.client.Connect());
    v1::Action& action = *flags.request.mutable_actions(0);
    const auto first = FirstTry(server, flags.request.request_id());
    if (first.ok() && first->actions_size() > 0) {
      recall(first->actions(0).action(), action);
    } else {
      if (!absl::IsNotFound(first.status())) RETURN_IF_ERROR(first.status());
      ASSIGN_OR_RETURN(const auto matches, FindOpenWindows(server, flags.target));
      aim(matches, action);
    }
    return Act(flags);
  });
}

void AddMoveWindow(CommandLine& line) {
  Command command = line.Add(kWindows, "move-window", "Move a window");
  command
      .Value("origin", "X,Y", "Its new top left on the desktop; if negative, last and after --",
             Into(ParsePoint, AddLeased(command).mutable_move_window()->mutable_origin()))
      .Required();
  command.Example("backseat move-window 0,40 --app mousepad");
}

void AddResizeWindow(CommandLine& line) {
  Command command = line.Add(kWindows, "resize-window", "Resize a window, as far as it allows");
  v1::ResizeWindow* resize = AddLeased(command).mutable_resize_window();
  const auto set = [resize](absl::string_view word) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(word, absl::MaxSplits(absl::ByAnyChar("x,"), 1));
    const auto width = ParseWhole<int32_t, 1>(parts.first);
    const auto height = ParseWhole<int32_t, 1>(parts.second);
    if (!width.ok() || !height.ok()) {
      return absl::InvalidArgumentError("must be a width and a height, such as 800x600");
    }
    resize->set_width(*width);
    resize->set_height(*height);
    return absl::OkStatus();
  };
  command.Value("size", "WxH", "In desktop units", set).Required();
  command.Example("backseat resize-window 800x600 --app mousepad");
}

void AddFocusWindow(CommandLine& line) {
  Command command = line.Add(kWindows, "focus-window", "Raise a window, and give it the keyboard");
  auto& flags = command.Keep<ActFlags>();
  flags.request.add_actions()->mutable_focus_window();
  flags.request.set_delivery(v1::DELIVERY_FOREGROUND);
  flags.AddTo(command);
  command.Runs([&] { return Act(flags); });
}

void AddRestoreWindow(CommandLine& line) {
  Command command = line.Add(kWindows, "restore-window", "Show a minimized window again");
  auto& flags = command.Keep<ActFlags>();
  flags.request.add_actions();
  const Aim aim = [](const std::vector<v1::Window>& matches, v1::Action& action) {
    auto chosen =
        std::ranges::find(matches, v1::HIDDEN_REASON_OFF_SCREEN, &v1::Window::hidden_reason);
    if (chosen == matches.end()) chosen = matches.begin();
    v1::Window& window = *action.mutable_restore_window()->mutable_window();
    window.set_id(chosen->id());
    window.set_pid(chosen->pid());
    window.set_process_generation(chosen->process_generation());
  };
  RunsOnOpenWindows(command, flags, aim, [](const v1::Action& first, v1::Action& action) {
    *action.mutable_restore_window() = first.restore_window();
  });
}

void AddApps(CommandLine& line) {
  Command command = line.Add(kApps, "apps", "List the apps that run, and those to launch");
  auto& client = command.Keep<ClientFlags>();
  client.AddTo(command);
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    ASSIGN_OR_RETURN(const Connection server, client.Connect());
    ASSIGN_OR_RETURN(const auto apps, server.Call<v1::ListAppsResponse>(v1::ListAppsRequest()));
    RETURN_IF_ERROR(client.Show(apps));
    return ExitCode::kDone;
  });
}

void AddLaunch(CommandLine& line) {
  Command command = line.Add(kApps, "launch", "Start an app that the policy lists");
  auto& flags = command.Keep<ActFlags>();
  v1::LaunchApp* launch = flags.request.add_actions()->mutable_launch_app();
  command
      .Value("name", "NAME", "As `backseat apps` has it", Into(ParseName, launch->mutable_name()))
      .Required();
  command
      .Value("arguments", "ARGUMENT", "For the app; if one starts with a dash, after --",
             Then(ParseText, [launch](const std::string& word) { launch->add_arguments(word); }))
      .Repeated();
  flags.AddWithoutLease(command);
  command.Example("backseat launch editor /tmp/notes.txt -o editor.png");
  command.Runs([&] { return Act(flags); });
}

void AddQuit(CommandLine& line) {
  Command command = line.Add(kApps, "quit", "Ask an app to quit");
  auto& flags = command.Keep<ActFlags>();
  v1::QuitApp* quit = flags.request.add_actions()->mutable_quit_app();
  command.Flag("--force", "Kill it, and lose what it has not saved",
               [quit] { quit->set_force(true); });
  const auto name = [](const auto& process, v1::Action& action) {
    action.mutable_quit_app()->set_pid(process.pid());
    action.mutable_quit_app()->set_process_generation(process.process_generation());
  };
  RunsOnOpenWindows(
      command, flags,
      [name](const std::vector<v1::Window>& matches, v1::Action& action) {
        name(matches.front(), action);
      },
      [name](const v1::Action& first, v1::Action& action) { name(first.quit_app(), action); });
  command.Example("backseat quit --app mousepad");
}

void AddReadClipboard(CommandLine& line) {
  Command command = line.Add(kApps, "read-clipboard", "Print the clipboard's text");
  auto& client = command.Keep<ClientFlags>();
  auto& path = command.Keep<std::string>();
  command.Value("-o,--output", "FILE", "Write it here instead", Into(ParsePath, &path));
  client.AddTo(command);
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    ASSIGN_OR_RETURN(const Connection server, client.Connect());
    ASSIGN_OR_RETURN(const auto read,
                     server.Call<v1::ReadClipboardResponse>(v1::ReadClipboardRequest()));
    if (client.json && path.empty()) {
      RETURN_IF_ERROR(Print(ToJsonLine(read)));
    } else if (!read.has_text()) {
      return absl::NotFoundError("the clipboard holds no text");
    } else {
      RETURN_IF_ERROR(path.empty() ? Print(ForStandardOutput(read.text()))
                                   : WriteOutput(path, read.text()));
    }
    return ExitCode::kDone;
  });
}

void AddWriteClipboard(CommandLine& line) {
  Command command = line.Add(kApps, "write-clipboard", "Replace the clipboard with a text");
  auto& flags = command.Keep<ActFlags>();
  auto& text = command.Keep<std::optional<std::string>>();
  AddText(command, [&](const std::string& given) { text = given; });
  flags.AddWithoutLease(command);
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    if (!text) return absl::InvalidArgumentError("give the text, or --file; '' empties it");
    flags.request.add_actions()->mutable_write_clipboard()->set_text(*text);
    return Act(flags);
  });
}

void AddPaste(CommandLine& line) {
  Command command = line.Add(kApps, "paste", "Paste a text, and put the clipboard back");
  v1::Paste* paste = AddLeased(command).mutable_paste();
  AddText(command, [paste](const std::string& text) { paste->set_text(text); });
  command.Example("backseat paste --file report.txt --app mousepad");
}

}  // namespace

void AddDesktopCommands(CommandLine& line) {
  AddMoveWindow(line);
  AddResizeWindow(line);
  AddLeased(line.Add(kWindows, "minimize-window", "Minimize a window")).mutable_minimize_window();
  AddRestoreWindow(line);
  AddFocusWindow(line);
  AddLeased(line.Add(kWindows, "close-window", "Ask a window to close")).mutable_close_window();
  AddApps(line);
  AddLaunch(line);
  AddQuit(line);
  AddReadClipboard(line);
  AddWriteClipboard(line);
  AddPaste(line);
}

}  // namespace backseat::cli
