// `sakia`: picks the command.

#include <cstdio>
#include <cstdlib>

#include "base/standard_streams.h"
#include "cli/commands.h"
#include "sakia/error.h"

// NOLINTNEXTLINE(bugprone-exception-escape): only a flag that is wrongly defined throws
int main(int argc, char** argv) {
  sakia::ReserveStandardStreams();
  CLI::App app("Move data into and out of object storage.", "sakia");
  app.set_help_flag("--help", "Print this help and exit");
  app.set_version_flag("--version", "sakia v" SAKIA_VERSION, "Print the version and exit");
  app.require_subcommand(1);
  app.get_formatter()->enable_footer_formatting(false);
  app.footer(
      "Examples:\n  tap-mysql --config tap.json | sakia target --config target.json\n"
      "  sakia put s3://backups/shop.sql -- pg_dump shop\n"
      "  sakia init shop && cd shop && sakia run pipeline.yaml");

  int exit_code = 0;
  sakia::AddTargetCommand(app, exit_code);
  sakia::AddPutCommand(app, exit_code);
  sakia::AddPipelineCommands(app, exit_code);
  sakia::AddCompletionCommand(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : sakia::ExitCode(sakia::Error(sakia::ErrorKind::kConfig));
  }
  if (exit_code == 0) return 0;
  // A failure can leave a thread inside libpq's connect, which would crash as OpenSSL is unloaded.
  std::fflush(nullptr);
  std::_Exit(exit_code);
}
