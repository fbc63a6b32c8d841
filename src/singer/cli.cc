#include "sakia/cli.h"

#include <algorithm>
#include <cstdio>
#include <format>

#include <CLI/CLI.hpp>
#include <arrow/util/io_util.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/allocator.h"
#include "base/guard.h"
#include "base/standard_streams.h"
#include "base/stop_signals.h"
#include "sakia/error.h"
#include "sakia/log.h"
#include "singer/flags.h"
#include "singer/settings/environment.h"

namespace sakia {
namespace {

void StartLog(const std::string& name) {
  ConfigureLog(name, arrow::internal::GetEnvVar(VariableName(name) + "_LOGLEVEL")
                         .ValueOr(arrow::internal::GetEnvVar("LOGLEVEL").ValueOr("")));
}

arrow::Status PrintAbout(const TargetDefinition& definition, const std::string& format) {
  const std::map<std::string, AboutFormat> formats = {{"text", AboutFormat::kText},
                                                      {"json", AboutFormat::kJson},
                                                      {"markdown", AboutFormat::kMarkdown}};
  ARROW_ASSIGN_OR_RAISE(const std::string text, AboutText(definition, formats.at(format)));
  std::fputs(text.c_str(), stdout);
  return arrow::Status::OK();
}

arrow::Result<arrow::internal::FileDescriptor> OpenInput(const std::string& file) {
  if (file == "-") return arrow::internal::FileDescriptor(dup(STDIN_FILENO));
  arrow::internal::FileDescriptor input(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!input.closed()) return input;
  return Error(ErrorKind::kConfig, "cannot open the --input file '", file,
               "': ", std::system_category().message(errno));
}

arrow::Result<Target::Ending> Run(const TargetDefinition& definition, ConfigSources sources,
                                  const std::string& input_file) {
  if (std::erase(sources.files, "ENV") > 0) sources.environment_of = definition.name;
  ARROW_ASSIGN_OR_RAISE(Config config, Config::Load(sources, definition.settings_schema));
  StartLog(definition.name);  // Again, since `.env` may have set the level.
  ARROW_ASSIGN_OR_RAISE(const arrow::internal::FileDescriptor input, OpenInput(input_file));
  ARROW_ASSIGN_OR_RAISE(const std::unique_ptr<Target> target, definition.make(std::move(config)));
  const StopSignals signals({.at_once = [&] { target->Stop(); }});
  return target->Listen(input.fd(), STDOUT_FILENO);
}

}  // namespace

int RunTargetCli(const TargetDefinition& definition, const std::string& command,
                 std::vector<std::string> arguments) {
  ReserveStandardStreams();
  TuneAllocator();
  CLI::App app(definition.description, command);
  TargetFlags flags;
  flags.AddTo(app, definition);
  app.get_formatter()->enable_footer_formatting(false);
  app.footer(std::format(
      "Examples:\n  tap-mysql --config tap.json | {0} --config target.json > state.jsonl\n"
      "  {0} --config common.json --config prod.json --input messages.jsonl\n"
      "  {0} --about --format markdown",
      command));
  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : ExitCode(Error(ErrorKind::kConfig));
  }

  StartLog(definition.name);
  const arrow::Result<Target::Ending> ending = Guard([&]() -> arrow::Result<Target::Ending> {
    if (!flags.about) return Run(definition, flags.sources, flags.input_file);
    ARROW_RETURN_NOT_OK(PrintAbout(definition, flags.about_format));
    return Target::Ending::kEndOfInput;
  });
  if (!ending.ok()) Log(LogLevel::kCritical, ending.status().message());
  if (ending.ok() && *ending == Target::Ending::kStopped) {
    Log(LogLevel::kWarning, "stopped by a signal before the end of the input");
    return 128 + StopSignals::Received();
  }
  return ExitCode(ending.status());
}

}  // namespace sakia
