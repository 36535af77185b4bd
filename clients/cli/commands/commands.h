#pragma once

#include "clients/cli/command.h"

namespace backseat::cli {

void AddLookCommands(CommandLine& line);
void AddWaitCommand(CommandLine& line);
void AddWatchCommands(CommandLine& line);
void AddRecordingCommands(CommandLine& line);
void AddActionCommands(CommandLine& line);
void AddRequestCommands(CommandLine& line);
void AddDesktopCommands(CommandLine& line);
void AddStopCommands(CommandLine& line);
void AddAskCommands(CommandLine& line);
void AddSecretCommands(CommandLine& line);
void AddFileCommands(CommandLine& line);
void AddSessionCommands(CommandLine& line);
void AddJournalCommands(CommandLine& line);
void AddVerifyCommand(CommandLine& line);
void AddOperationsCommands(CommandLine& line);
void AddManualCommands(CommandLine& line);

}  // namespace backseat::cli
