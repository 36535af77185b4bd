#pragma once

#include "clients/cli/command.h"
#include "clients/cli/locations.h"

// The commands of `backseat` that run or administer a server, and are no clients of it.
namespace backseat::cli {

void AddServeCommands(CommandLine& line);
void AddPurgeCommand(CommandLine& line);
void AddAccessCommands(CommandLine& line);
void AddApproverCommand(CommandLine& line);
void AddDoctorCommand(CommandLine& line);

// The server that it starts ends with its last copy.
ServerStarter StartOnDemand();

}  // namespace backseat::cli
