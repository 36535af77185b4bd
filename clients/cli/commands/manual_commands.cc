// The man page and the shells' completions, made from the commands' own declarations.
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/output.h"
#include "common/base/status_macros.h"

namespace backseat::cli {
namespace {

using absl::StrAppend;
using absl::StrCat;
using Outline = std::vector<CommandOutline>;

bool IsPositional(const OptionOutline& option) { return !option.names.front().starts_with('-'); }

bool TakesPath(const OptionOutline& option) {
  return option.placeholder == "FILE" || option.placeholder == "PATH" ||
         option.placeholder == "DIR";
}

// Whole lines of text, none of which roff takes for a request.
std::string Roff(absl::string_view text) {
  std::string lines;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    StrAppend(
        &lines, "\\&",
        absl::StrReplaceAll(line, {{"\\", "\\e"}, {"-", "\\-"}, {"`", "\\(ga"}, {"'", "\\(aq"}}),
        "\n");
  }
  return lines;
}

std::string ManPage(const Outline& outline) {
  const CommandOutline& program = outline.front();
  std::string page = StrCat(".TH BACKSEAT 1 \"\" \"backseat " BACKSEAT_VERSION "\"\n.nh\n.ad l\n",
                            ".SH NAME\nbackseat \\- ", program.description,
                            "\n.SH SYNOPSIS\n.B backseat\n.I COMMAND\n[\\fIOPTION\\fR...]\n",
                            ".SH DESCRIPTION\n.nf\n", Roff(program.footer), ".fi\n.SH COMMANDS\n");
  for (const CommandOutline& command : std::span(outline).subspan(1)) {
    StrAppend(&page, ".SS\n", Roff("backseat " + command.name), Roff(command.description));
    for (const OptionOutline& option : command.options) {
      if (option.names.back() == "--help") continue;
      const std::string names = IsPositional(option) ? "" : absl::StrJoin(option.names, ", ") + " ";
      StrAppend(&page, ".TP\n.B ", Roff(names + option.placeholder), Roff(option.help));
    }
    if (!command.footer.empty()) StrAppend(&page, ".PP\n.nf\n", Roff(command.footer), ".fi\n");
  }
  return page;
}

std::string Bash(const Outline& outline) {
  std::string names;
  std::string cases;
  for (const CommandOutline& command : std::span(outline).subspan(1)) {
    std::string options;
    for (const OptionOutline& option : command.options) {
      if (!IsPositional(option)) StrAppend(&options, " ", option.names.back());
    }
    StrAppend(&names, " ", command.name);
    StrAppend(&cases, "      ", command.name, ") words=", ShellQuote(options), " ;;\n");
  }
  return StrCat("_backseat() {\n  local word=${COMP_WORDS[COMP_CWORD]} words=\n",
                "  if ((COMP_CWORD == 1)); then\n    words=", ShellQuote(names),
                "\n  elif [[ $word == -* ]]; then\n    case ${COMP_WORDS[1]} in\n", cases,
                "    esac\n  fi\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n",
                "}\ncomplete -o default -F _backseat backseat\n");
}

std::string Zsh(const Outline& outline) {
  std::string names;
  std::string cases;
  for (const CommandOutline& command : std::span(outline).subspan(1)) {
    StrAppend(&names, "  ", ShellQuote(StrCat(command.name, ":", command.description)), "\n");
    StrAppend(&cases, "  ", command.name, ") _arguments");
    for (const OptionOutline& option : command.options) {
      if (IsPositional(option)) continue;
      std::string spec = StrCat("*", option.names.back(), "[",
                                absl::StrReplaceAll(option.help, {{"]", "\\]"}}), "]");
      if (!option.placeholder.empty()) {
        StrAppend(&spec, ":", absl::StrReplaceAll(option.placeholder, {{":", "\\:"}}), ":",
                  TakesPath(option) ? "_files" : " ");
      }
      StrAppend(&cases, " \\\n    ", ShellQuote(spec));
    }
    StrAppend(&cases, " \\\n    '*:file:_files' ;;\n");
  }
  return StrCat("#compdef backseat\nlocal -a names=(\n", names,
                ")\nif ((CURRENT == 2)); then\n  _describe command names\n  return\nfi\n",
                "shift words\n((CURRENT--))\ncase $words[1] in\n", cases, "esac\n");
}

std::string Fish(const Outline& outline) {
  std::string script;
  for (const CommandOutline& command : std::span(outline).subspan(1)) {
    StrAppend(&script, "complete -c backseat -n __fish_use_subcommand -f -a ", command.name, " -d ",
              ShellQuote(command.description), "\n");
    for (const OptionOutline& option : command.options) {
      if (IsPositional(option)) continue;
      const char* value = TakesPath(option) ? " -r" : " -x";
      StrAppend(&script, "complete -c backseat -n '__fish_seen_subcommand_from ", command.name,
                "' -l ", option.names.back().substr(2), option.placeholder.empty() ? "" : value,
                " -d ", ShellQuote(option.help), "\n");
    }
  }
  return script;
}

absl::StatusOr<ExitCode> Show(const std::string& text) {
  RETURN_IF_ERROR(Print(text));
  return ExitCode::kDone;
}

}  // namespace

void AddManualCommands(CommandLine& line) {
  Command manual = line.Add("Help", "manual", "Print the man page, in roff");
  manual.Example("backseat manual | man -l -");
  manual.Runs([&] { return Show(ManPage(line.Outline())); });

  Command completions = line.Add("Help", "completions", "Print a shell's completion script");
  auto& write = completions.Keep<std::function<std::string(const Outline&)>>();
  const auto choose = [&](absl::string_view shell) {
    if (shell == "bash") write = Bash;
    if (shell == "zsh") write = Zsh;
    if (shell == "fish") write = Fish;
    return write ? absl::OkStatus() : absl::InvalidArgumentError("takes bash, zsh or fish");
  };
  completions.Value("shell", "SHELL", "bash, zsh or fish", choose).Required();
  completions.Example("source <(backseat completions bash)");
  completions.Runs([&] { return Show(write(line.Outline())); });
}

}  // namespace backseat::cli
