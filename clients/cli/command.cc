#include "clients/cli/command.h"

#include <algorithm>
#include <iostream>
#include <utility>

#include "CLI/CLI.hpp"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/utf8.h"

namespace backseat::cli {
namespace {

// CLI11 takes the word "[a,b]" for two, and "++" for the end of a command. Such words pass
// through it behind a byte that no argument can hold.
constexpr absl::string_view kShield("\0", 1);

std::vector<std::string> ShieldedLastFirst(int argc, char** argv) {
  std::vector<std::string> words;
  for (int i = argc - 1; i > 0; --i) {
    const std::string word = argv[i];
    words.push_back(word.starts_with('[') || word == "++" ? absl::StrCat(kShield, word) : word);
  }
  return words;
}

// CLI11 would repeat them all, and they may be text that was meant to be typed.
std::string DescribeSpareWords(const CLI::App& app) {
  const std::vector<std::string> words = app.remaining(/*recurse=*/true);
  if (const std::vector<std::string> early = app.remaining();
      !early.empty() && early.front().starts_with("--")) {
    return "options go after the command, and before any --";
  }
  const auto option = std::ranges::find_if(
      words, [](const std::string& word) { return word.starts_with("--") && word != "--"; });
  if (option != words.end()) return "unknown option " + Quote(option->substr(0, option->find('=')));
  if (app.get_subcommands().empty() && !words.empty())
    return "unknown command " + Quote(words.front());
  return "too many words; put text in quotes, and after -- if it starts with a dash";
}

CommandOutline OutlineOf(const CLI::App& app) {
  CommandOutline command{
      app.get_group(), app.get_name(), app.get_description(), {}, app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    command.options.push_back(
        {absl::StrSplit(option->get_name(option->get_positional(), /*all_options=*/true), ','),
         option->get_items_expected_max() == 0 ? "" : option->get_type_name(),
         option->get_description()});
  }
  return command;
}

}  // namespace

Option Option::Required() { return Option(option_->required()); }

Option Option::Repeated() {
  option_->take_all();
  if (option_->get_positional()) option_->expected(1, -1)->allow_extra_args();
  return *this;
}

Option Option::Excludes(Option other) { return Option(option_->excludes(other.option_)); }

Option Command::Value(const std::string& names, const std::string& placeholder,
                      const std::string& help, Setter set) {
  const auto take = [names, set = std::move(set)](const CLI::results_t& values) {
    for (const std::string& value : values) {
      if (const absl::Status status = set(absl::StripPrefix(value, kShield)); !status.ok()) {
        throw CLI::ValidationError(
            absl::StrCat(names.substr(names.rfind(',') + 1), " ", status.message()));
      }
    }
    return true;
  };
  return Option(app_->add_option(names, take, help)->type_name(placeholder)->group(heading_));
}

Option Command::Flag(const std::string& names, const std::string& help, std::function<void()> set) {
  return Option(app_->add_flag_callback(names, std::move(set), help)->group(heading_));
}

Command Command::Section(std::string heading) const {
  Command section = *this;
  section.heading_ = std::move(heading);
  return section;
}

void Command::Example(const std::string& text) { app_->footer("Example:\n  " + text); }

void Command::StopOptionsAtFirstWord() { app_->positionals_at_end(); }

void Command::Runs(Body body) {
  app_->callback([dispatch = dispatch_, body = std::move(body)] { dispatch->chosen = body; });
}

CommandLine::CommandLine(const std::string& description, const std::string& footer)
    : app_(std::make_unique<CLI::App>(description, "backseat")) {
  app_->set_version_flag("--version", "backseat " BACKSEAT_VERSION);
  app_->require_subcommand(0, 1);
  app_->footer(footer);
}

CommandLine::~CommandLine() = default;

Command CommandLine::Add(const std::string& group, const std::string& name,
                         const std::string& description) {
  return {app_->add_subcommand(name, description)->group(group)->footer(""), &dispatch_};
}

std::vector<CommandOutline> CommandLine::Outline() const {
  std::vector<CommandOutline> commands{OutlineOf(*app_)};
  for (const CLI::App* command : app_->get_subcommands({})) commands.push_back(OutlineOf(*command));
  return commands;
}

absl::StatusOr<ExitCode> CommandLine::Run(int argc, char** argv) {
  try {
    app_->parse(ShieldedLastFirst(argc, argv));
  } catch (const CLI::Success& help) {
    app_->exit(help);
    return ExitCode::kDone;
  } catch (const CLI::ParseError& error) {
    const auto given = app_->get_subcommands();
    const bool is_spare = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;
    const std::string mistake = is_spare ? DescribeSpareWords(*app_) : error.what();
    const std::string name = given.empty() ? "" : given.front()->get_name() + " ";
    return absl::InvalidArgumentError(absl::StrCat(mistake, "; see `backseat ", name, "--help`"));
  }
  if (dispatch_.chosen) return dispatch_.chosen();
  std::cerr << app_->help();
  return ExitCode::kBadUsage;
}

}  // namespace backseat::cli
