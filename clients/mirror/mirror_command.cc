#include "clients/mirror/mirror_command.h"

#include <array>

#include "clients/cli/values.h"

namespace backseat::mirror {
namespace {

using cli::Into;
using cli::ParseWhole;
using cli::Then;

absl::StatusOr<Corner> ParseCorner(absl::string_view word) {
  constexpr std::array kNames = {"top-left", "top-right", "bottom-left", "bottom-right"};
  for (size_t i = 0; i < kNames.size(); ++i) {
    if (word == kNames[i]) return static_cast<Corner>(i);
  }
  return absl::InvalidArgumentError("takes top-left, top-right, bottom-left or bottom-right");
}

}  // namespace

void AddMirrorCommand(cli::CommandLine& line, Run run) {
  cli::Command command =
      line.Add("Watching", "mirror", "Show a small live picture of each window an agent works in");
  auto& options = command.Keep<Options>();
  auto& client = command.Keep<cli::ClientFlags>();
  command
      .Value("-w,--window", "ID",
             "A window to show; may be repeated. Default: each one that an agent acts on",
             Then(ParseWhole<int64_t, 1>, [&](int64_t id) { options.windows.push_back(id); }))
      .Repeated();
  command
      .Value("--owner", "ID",
             "A window of yours to rest on; may be repeated. Default: the screen's work area",
             Then(ParseWhole<int64_t, 1>, [&](int64_t id) { options.owners.push_back(id); }))
      .Repeated();
  command.Flag("--flipbook", "Show the image after each action, and capture nothing more",
               [&] { options.pictures = Pictures::kFlipbook; });
  command.Value("--size", "POINTS", "A tile's longest edge, from 100 to 400. Default: 200",
                Into(ParseWhole<int, static_cast<int>(kLeastEdge), static_cast<int>(kGreatestEdge)>,
                     &options.edge));
  command.Value("--corner", "CORNER", "Where it starts, such as top-left. Default: bottom-right",
                Into(ParseCorner, &options.corner));
  client.AddServerFlags(command);
  command.Example("backseat mirror --owner \"$WINDOWID\"");
  command.Runs([&options, &client, run = std::move(run)] { return run(options, client); });
}

void AddMirrorLauncher(cli::CommandLine& line, char** argv) {
  AddMirrorCommand(line, [argv](const Options&, const cli::ClientFlags&) {
    return cli::BecomeProgram(kProgram, argv);
  });
}

}  // namespace backseat::mirror
