// The command line that every target has.

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <format>

#include <CLI/CLI.hpp>
#include <arrow/util/io_util.h>
#include <arrow/util/string.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/allocator.h"
#include "sakia/error.h"
#include "sakia/log.h"
#include "sakia/target.h"

namespace sakia {
namespace {

std::atomic<Target*> listening_target = nullptr;
std::atomic<int> received_signal = 0;

/// While it lives, SIGINT and SIGTERM stop the target. The same signal again ends the process.
class StopOnSignal {
 public:
  explicit StopOnSignal(Target& target) {
    listening_target = &target;
    struct sigaction action{};
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    action.sa_handler = [](int signal) {
      received_signal = signal;
      if (Target* listening = listening_target) listening->Stop();
    };
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    std::signal(SIGPIPE, SIG_IGN);
  }
  ~StopOnSignal() { listening_target = nullptr; }
};

void StartLog(const std::string& name) {
  std::string variable = arrow::internal::AsciiToUpper(name) + "_LOGLEVEL";
  std::ranges::replace(variable, '-', '_');
  ConfigureLog(name, arrow::internal::GetEnvVar(variable).ValueOr(
                         arrow::internal::GetEnvVar("LOGLEVEL").ValueOr("")));
}

arrow::Result<arrow::internal::FileDescriptor> OpenInput(const std::string& file) {
  if (file == "-") return arrow::internal::FileDescriptor(dup(STDIN_FILENO));
  arrow::internal::FileDescriptor input(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!input.closed()) return input;
  return Error(ErrorKind::kConfig, "cannot open the --input file '", file,
               "': ", std::system_category().message(errno));
}

arrow::Result<Target::Ending> Run(const TargetDefinition& definition,
                                  const std::vector<std::filesystem::path>& config_files,
                                  const std::string& input_file) {
  if (std::ranges::count(config_files, "ENV") > 0) {
    return Error(ErrorKind::kConfig, "--config ENV is not supported; name a JSON file");
  }
  ARROW_ASSIGN_OR_RAISE(Config config, Config::FromFiles(config_files, definition.settings_schema));
  ARROW_ASSIGN_OR_RAISE(const arrow::internal::FileDescriptor input, OpenInput(input_file));
  ARROW_ASSIGN_OR_RAISE(const std::unique_ptr<Target> target, definition.make(std::move(config)));
  const StopOnSignal stop_on_signal(*target);
  return target->Listen(input.fd(), STDOUT_FILENO);
}

}  // namespace

int RunTargetCli(const TargetDefinition& definition, const std::string& command,
                 std::vector<std::string> arguments) {
  TuneAllocator();
  std::vector<std::filesystem::path> config_files;
  std::string input_file = "-";
  CLI::App app(definition.description, command);
  app.set_help_flag("--help", "Print this help and exit");
  app.set_version_flag("--version", std::format("{} v{}", definition.name, definition.version),
                       "Print the version and exit");
  app.add_option("--config", config_files, "A JSON file of settings; later files win")
      ->type_name("FILE")
      ->allow_extra_args(false);
  app.add_option("--input", input_file, "Read messages from this file instead of stdin")
      ->type_name("FILE");
  app.get_formatter()->enable_footer_formatting(false);
  app.footer(std::format(
      "Examples:\n  tap-mysql --config tap.json | {0} --config target.json > state.jsonl\n"
      "  {0} --config common.json --config prod.json --input messages.jsonl",
      command));
  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : ExitCode(Error(ErrorKind::kConfig));
  }

  StartLog(definition.name);
  const arrow::Result<Target::Ending> ending = Run(definition, config_files, input_file);
  if (!ending.ok()) Log(LogLevel::kCritical, ending.status().message());
  if (ending.ok() && *ending == Target::Ending::kStopped) {
    Log(LogLevel::kWarning, "stopped by a signal before the end of the input");
    return 128 + received_signal;
  }
  return ExitCode(ending.status());
}

}  // namespace sakia
