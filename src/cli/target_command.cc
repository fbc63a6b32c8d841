// `sakia target`, which reads its own flags, as every Singer target does.

#include "cli/commands.h"
#include "target_s3/object_target.h"

namespace sakia {

void AddTargetCommand(CLI::App& app, int& exit_code) {
  CLI::App* command = app.add_subcommand("target", ObjectTargetDefinition().description);
  command->prefix_command()->set_help_flag();
  command->callback([command, &exit_code] {
    exit_code = RunTargetCli(ObjectTargetDefinition(), "sakia target", command->remaining());
  });
}

}  // namespace sakia
