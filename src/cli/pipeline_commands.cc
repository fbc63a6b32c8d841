// The flags of `sakia run` and of the commands around it.

#include <limits>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "cli/commands.h"
#include "pipeline/command/commands.h"
#include "sakia/error.h"

namespace sakia {
namespace {

using pipeline::LogFormat;
using pipeline::Request;

struct Commands {
  CLI::App& Add(const std::string& name, const std::string& description,
                const std::string& examples, pipeline::Command command) const {
    CLI::App& added = *app.add_subcommand(name, description);
    added.footer("Examples:\n" + examples);
    added.callback([command = std::move(command), flags = request, &code = exit_code] {
      code = pipeline::Execute(command, *flags);
    });
    AddLogFormat(added);
    return added;
  }

  void AddLogFormat(CLI::App& command) const {
    const std::map<std::string, LogFormat> formats = {
        {"pretty", LogFormat::kPretty}, {"json", LogFormat::kJson}, {"silent", LogFormat::kSilent}};
    command
        .add_option_function<std::string>(
            "--log-format",
            [formats, flags = request](const std::string& name) {
              flags->log_format = formats.at(name);
            },
            "The form of a pipeline command's log on stderr")
        ->check(CLI::IsMember(formats));
  }

  /// Returns the positional argument.
  CLI::Option* AddPipeline(CLI::App& command) const {
    pipeline::DefinitionOptions& options = request->definition;
    CLI::Option* path = command.add_option("pipeline", options.path,
                                           "A pipeline document, or a Gojjam project's folder");
    const std::string group = "For a Gojjam project";
    command.add_option("--sources", options.sources_file, "Instead of gojjam_ingest_sources.yml")
        ->type_name("FILE")
        ->group(group);
    command.add_option("--sinks", options.sinks_file, "Instead of gojjam_ingest_sinks.yml")
        ->type_name("FILE")
        ->group(group);
    command.add_flag("--ingest", options.ingest_only, "Leave out the project's transform step")
        ->group(group);
    command.add_flag("--transform", options.transform_only)->group("");
    command.add_option("--transform-cfg", options.transform_file)->group("");
    return path->type_name("PATH");
  }

  void AddPattern(CLI::App& command) const {
    AddPipeline(command)->required();
    command
        .add_option("pattern", request->pattern,
                    "A key below the source's folder, or a whole URL; may hold *, ** and ?")
        ->required();
  }

  CLI::App& app;
  int& exit_code;
  std::shared_ptr<Request> request = std::make_shared<Request>();
};

void AddRun(const Commands& commands) {
  Request& request = *commands.request;
  CLI::App& run = commands.Add("run", "Load objects through SQL into a database or another store",
                               "  sakia run pipeline.yaml\n"
                               "  sakia run pipeline.yaml --smoke --smoke-rows 10\n"
                               "  sakia run pipeline.yaml --shard 0/4 --json\n"
                               "  sakia run gojjam-project/ --ingest",
                               pipeline::RunCommand);
  commands.AddPipeline(run);
  CLI::Option* smoke = run.add_flag("--smoke", request.smoke, "Load the first rows, and roll back");
  run.add_option("--smoke-rows", request.smoke_rows, "How many rows --smoke takes")
      ->capture_default_str()
      ->check(CLI::Range(int64_t{1}, std::numeric_limits<int64_t>::max()).description(""))
      ->needs(smoke);
  run.add_flag("--dry-run", request.dry_run, "Check the SQL and the tables, and count what is new")
      ->excludes(smoke);
  run.add_flag("--json", request.json, "Print the summary as one line of JSON");
  run.add_option_function<std::string>(
         "--shard", [&request](const std::string& text) { request.shard = text; },
         "Take the objects whose key hashes to I, from 0 to N-1")
      ->type_name("I/N");
  run.add_flag("--load-all", request.load_all,
               "Load objects that are in the table under another pipeline's name");
  run.add_flag("--no-checkpoint", request.definition.no_checkpoint,
               "Load every object, and neither read nor write a ledger");
  run.add_option("--otlp-endpoint", request.otlp_endpoint, "Push the final counters over OTLP/HTTP")
      ->type_name("URL")
      ->envname("PRAMEN_OTLP_ENDPOINT");
  run.add_flag("--all")->group("");  // Gojjam's default.
}

void AddChecks(const Commands& commands) {
  commands.AddPipeline(commands.Add("validate", "Check a pipeline and its SQL without connecting",
                                    "  sakia validate pipeline.yaml", pipeline::ValidateCommand));

  CLI::App& explain =
      commands.Add("explain", "Print a pipeline's stages, with defaults filled in",
                   "  sakia explain pipeline.yaml\n  sakia explain pipeline.yaml --json",
                   pipeline::ExplainCommand);
  commands.AddPipeline(explain);
  explain.add_flag("--json", commands.request->json, "Print the whole document as JSON");
}

void AddLedgerCommands(const Commands& commands) {
  Request& request = *commands.request;
  CLI::App& status = commands.Add(
      "status", "Show which objects are loaded and which are pending",
      "  sakia status pipeline.yaml\n  sakia status pipeline.yaml --json", pipeline::StatusCommand);
  commands.AddPipeline(status);
  status.add_flag("--all", request.list_all, "List every object, the loaded ones too");
  status.add_flag("--json", request.json, "Print one line of JSON for each pipeline");

  commands.AddPattern(commands.Add("mark", "Record objects as done without loading them",
                                   "  sakia mark pipeline.yaml 'dt=2025-*/**'\n"
                                   "  sakia mark pipeline.yaml s3://lake/events/broken.parquet",
                                   pipeline::MarkCommand));

  CLI::App& reset = commands.Add("reset", "Forget that objects were loaded; their rows stay",
                                 "  sakia reset pipeline.yaml 'dt=2026-01-05/*'\n"
                                 "  sakia reset pipeline.yaml '**' --yes",
                                 pipeline::ResetCommand);
  commands.AddPattern(reset);
  reset.add_flag("--yes", request.confirmed, "Do not ask first");
}

/// Pramen's commands for features that Sakia lacks. Help does not list them.
void AddRefusals(const Commands& commands) {
  for (const std::string name : {"ai", "transform", "inspect"}) {
    const auto refuse = [name](const Request& /*request*/) {
      return Error(ErrorKind::kConfig, "Pramen's `", name,
                   "` commands are not supported; Sakia runs only `sql` steps");
    };
    commands.Add(name, "", "", refuse).group("")->prefix_command()->set_help_flag();
  }
}

}  // namespace

void AddPipelineCommands(CLI::App& app, int& exit_code) {
  const Commands commands{.app = app, .exit_code = exit_code};
  commands.AddLogFormat(app);
  AddRun(commands);
  AddChecks(commands);
  AddLedgerCommands(commands);
  commands
      .Add("init", "Write a small project that runs with no server",
           "  sakia init shop && cd shop && sakia run pipeline.yaml", pipeline::InitCommand)
      .add_option("folder", commands.request->definition.path, "Where to write it (default: .)")
      ->type_name("PATH");
  AddRefusals(commands);
}

}  // namespace sakia
