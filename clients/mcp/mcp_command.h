#pragma once

#include "clients/cli/command.h"

namespace backseat::mcp {

void AddMcpCommand(cli::CommandLine& line);

}  // namespace backseat::mcp
