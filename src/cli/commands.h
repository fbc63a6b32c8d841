// The commands of `sakia`. Each adds itself to the program, and runs once its flags are parsed.
#pragma once

#include <CLI/CLI.hpp>

namespace sakia {

// The command that runs leaves the process's exit status in `exit_code`.
void AddTargetCommand(CLI::App& app, int& exit_code);
void AddPutCommand(CLI::App& app, int& exit_code);
void AddPipelineCommands(CLI::App& app, int& exit_code);

// Covers the commands that `app` has when it runs.
void AddCompletionCommand(CLI::App& app);

}  // namespace sakia
