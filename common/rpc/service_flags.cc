#include "common/rpc/service_flags.h"

#include <cstdlib>

#include "CLI/CLI.hpp"

namespace backseat {

std::filesystem::path ParseStateDirFlag(int argc, char** argv, const char* description) {
  CLI::App app(description);
  app.footer("`backseat serve` starts this program; it is not meant to be run by hand.");
  std::string state_dir;
  app.add_option("--state-dir", state_dir, "The coordinator's state directory")->required();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error));  // NOLINT(concurrency-mt-unsafe): no thread has started.
  }
  return state_dir;
}

}  // namespace backseat
