#include <sstream>

#include "clients/mcp/desktop_tools.h"
#include "clients/mcp/stdio_server.h"
#include "tests/fuzz/fuzzer.h"

void backseat::Fuzz(const std::string& bytes) {
  static const std::unique_ptr<mcp::Toolbox> kTools = mcp::MakeDesktopTools(
      {.connect = [] { return absl::UnavailableError("there is no server"); }, .image = {}});
  std::istringstream input(bytes);
  std::stringstream output;
  mcp::ServeLines(*kTools, input, output);
  for (std::string line; std::getline(output, line);) Require(mcp::Json::accept(line));
}
