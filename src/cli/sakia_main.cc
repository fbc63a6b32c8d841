// `sakia`: picks the command, which reads its own flags.

#include <CLI/CLI.hpp>

#include "sakia/error.h"
#include "target_s3/object_target.h"

int main(int argc,
         char** argv) {  // NOLINT(bugprone-exception-escape): only a wrong flag definition
  const sakia::TargetDefinition object_target = sakia::ObjectTargetDefinition();

  CLI::App app("Move data into and out of object storage.", "sakia");
  app.set_help_flag("--help", "Print this help and exit");
  app.set_version_flag("--version", "sakia v" + object_target.version,
                       "Print the version and exit");
  app.require_subcommand(1);
  app.get_formatter()->enable_footer_formatting(false);
  app.footer("Examples:\n  tap-mysql --config tap.json | sakia target --config target.json");
  CLI::App* target = app.add_subcommand("target", object_target.description)->prefix_command();
  target->set_help_flag();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : sakia::ExitCode(sakia::Error(sakia::ErrorKind::kConfig));
  }
  return sakia::RunTargetCli(object_target, "sakia target", target->remaining());
}
