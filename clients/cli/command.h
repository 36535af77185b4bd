#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "clients/cli/output.h"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own name.
class App;
class Option;
}  // namespace CLI

// A narrow face on CLI11, which is slow to compile and so is included only once.
namespace backseat::cli {

// Takes one value from the command line. An error's message reads on after the option's name.
using Setter = std::function<absl::Status(absl::string_view)>;
using Body = std::function<absl::StatusOr<ExitCode>()>;

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option Required();
  // May be given more than once; a positional one takes all the remaining words.
  Option Repeated();
  Option Excludes(Option other);

 private:
  CLI::Option* option_;
};

// What the commands of one command line share.
struct Dispatch {
  std::vector<std::shared_ptr<void>> states;
  Body chosen;
};

// One subcommand. Copies refer to the same one.
class Command {
 public:
  Command(CLI::App* app, Dispatch* dispatch) : app_(app), dispatch_(dispatch) {}

  // `names` is "-o,--output", or "text" for a positional value.
  Option Value(const std::string& names, const std::string& placeholder, const std::string& help,
               Setter set);
  Option Flag(const std::string& names, const std::string& help, std::function<void()> set);
  // The same command; options added through the result are listed under `heading`.
  Command Section(std::string heading) const;
  void Example(const std::string& text);
  // After the first positional word, no word is taken for an option.
  void StopOptionsAtFirstWord();
  void Runs(Body body);

  // Makes a value for the setters and the body to share, which lasts as long as they do.
  template <typename State>
  State& Keep() {
    auto state = std::make_shared<State>();
    dispatch_->states.push_back(state);
    return *state;
  }

 private:
  CLI::App* app_;
  Dispatch* dispatch_;
  std::string heading_ = "Options";
};

struct OptionOutline {
  // Such as {"-o", "--output"}, or one name without a dash for a positional value.
  std::vector<std::string> names;
  // Empty for a flag.
  std::string placeholder;
  std::string help;
};

struct CommandOutline {
  std::string group;
  std::string name;
  std::string description;
  std::vector<OptionOutline> options;
  std::string footer;
};

class CommandLine {
 public:
  CommandLine(const std::string& description, const std::string& footer);
  ~CommandLine();

  Command Add(const std::string& group, const std::string& name, const std::string& description);
  // The program itself, then each command in the order of adding.
  std::vector<CommandOutline> Outline() const;
  // Parses, and runs the chosen command. A mistake in the words is INVALID_ARGUMENT.
  absl::StatusOr<ExitCode> Run(int argc, char** argv);

 private:
  Dispatch dispatch_;
  std::unique_ptr<CLI::App> app_;
};

}  // namespace backseat::cli
