#include "pipeline/command/commands.h"

#include <format>
#include <iostream>
#include <ranges>
#include <sstream>
#include <utility>

#include <arrow/util/string.h>
#include <unistd.h>

#include "base/allocator.h"
#include "base/guard.h"
#include "base/stop_signals.h"
#include "pipeline/command/sample_project.h"
#include "pipeline/report/explain.h"
#include "pipeline/report/otlp.h"
#include "pipeline/report/summary.h"
#include "pipeline/run.h"
#include "sakia/error.h"
#include "sakia/log.h"

namespace sakia::pipeline {
namespace {

constexpr size_t kUrlsShown = 20;

arrow::Status Print(std::string_view text) {
  std::cout << text << std::flush;
  return std::cout ? arrow::Status::OK() : arrow::Status::IOError("cannot write to stdout");
}

arrow::Result<Plan> ConnectablePlan(const Request& request) {
  ARROW_ASSIGN_OR_RAISE(Definition definition, ReadDefinition(request.definition));
  ARROW_RETURN_NOT_OK(ResolveConnections(definition.plan));
  return std::move(definition.plan);
}

arrow::Result<Shard> ParseShard(const std::string& text) {
  Shard shard;
  char slash = 0;
  std::istringstream input(text);
  if (input >> shard.index >> slash >> shard.count && input.eof() && slash == '/' &&
      shard.index >= 0 && shard.index < shard.count) {
    return shard;
  }
  return Error(ErrorKind::kConfig, "--shard takes I/N, with I from 0 to N-1, such as 0/4");
}

arrow::Status RunAndReport(const Request& request) {
  RunOptions options{.dry_run = request.dry_run, .load_all = request.load_all};
  if (request.smoke) options.smoke_rows = request.smoke_rows;
  if (request.shard) {
    ARROW_ASSIGN_OR_RAISE(options.shard, ParseShard(*request.shard));
  }
  ARROW_ASSIGN_OR_RAISE(const Plan plan, ConnectablePlan(request));

  const StopSignals signals;
  options.stop = signals.token();
  const arrow::Result<RunSummary> summary = Run(plan, options);
  ARROW_RETURN_NOT_OK(InContext("run failed", StopSignals::Explain(summary.status())));

  // The rows are committed. A failing exit now would have a scheduler load them again.
  const auto warn = [](std::string_view what, const arrow::Status& status) {
    if (!status.ok()) Log(LogLevel::kWarning, InContext(what, status).message());
  };
  warn("the run succeeded, but its summary is lost",
       Print(request.json ? SummaryAsJson(plan.name, *summary, options)
                          : SummaryAsText(*summary, options)));
  if (!request.otlp_endpoint.empty() && !request.dry_run && !request.smoke) {
    warn("the OTLP push failed", PushMetrics(request.otlp_endpoint, plan.name, *summary));
  }
  return arrow::Status::OK();
}

std::string ListUrls(const std::vector<std::string>& urls) {
  std::string text;
  for (const std::string& url : urls | std::views::take(kUrlsShown)) text += "  " + url + '\n';
  if (urls.size() > kUrlsShown) text += std::format("  and {} more\n", urls.size() - kUrlsShown);
  return text;
}

arrow::Status AskToReset(const std::vector<std::string>& urls) {
  std::cerr << ListUrls(urls) << "The next run would load these " << urls.size()
            << " object(s) again, and their earlier rows stay where they are.\n";
  if (isatty(STDIN_FILENO) == 0) {
    return Error(ErrorKind::kConfig, "nothing was reset; pass --yes to confirm");
  }
  std::cerr << "Reset them? [y/N] ";
  std::string answer;
  std::getline(std::cin, answer);
  answer = arrow::internal::AsciiToLower(arrow::internal::TrimString(answer));
  if (answer == "y" || answer == "yes") return arrow::Status::OK();
  return arrow::Status::Cancelled("nothing was reset");
}

}  // namespace

int Execute(const Command& command, const Request& request) {
  TuneAllocator(BufferHeap::kJemalloc);
  StartLog(request.log_format);
  const arrow::Status status = Guard([&] { return command(request); });
  if (!status.ok()) std::cerr << "sakia: " << status.message() << '\n';
  return ExitCode(status);
}

arrow::Status RunCommand(const Request& request) {
  arrow::Status status = Guard([&] { return RunAndReport(request); });
  if (!status.ok() && request.json) std::cout << FailureAsJson(status);
  return status;
}

arrow::Status ValidateCommand(const Request& request) {
  ARROW_ASSIGN_OR_RAISE(const Definition definition, ReadDefinition(request.definition));
  ARROW_RETURN_NOT_OK(InContext(request.definition.path.string(), CheckQueries(definition.plan)));
  return Print(std::format(
      "OK: `{}` is a valid {}\n", definition.plan.name,
      definition.api_version.empty() ? "Gojjam project" : definition.api_version + " pipeline"));
}

arrow::Status ExplainCommand(const Request& request) {
  ARROW_ASSIGN_OR_RAISE(const Definition definition, ReadDefinition(request.definition));
  return Print(request.json ? ExplainAsJson(definition) : ExplainAsText(definition.plan));
}

// The next three leave signals alone: the end of the process rolls an edit back.

arrow::Status StatusCommand(const Request& request) {
  ARROW_ASSIGN_OR_RAISE(const Plan plan, ConnectablePlan(request));
  ARROW_ASSIGN_OR_RAISE(const std::vector<FlowStatus> flows, Inspect(plan, {}));
  return Print(request.json ? StatusAsJson(flows) : StatusAsText(flows, request.list_all));
}

arrow::Status MarkCommand(const Request& request) {
  ARROW_ASSIGN_OR_RAISE(const Plan plan, ConnectablePlan(request));
  ARROW_ASSIGN_OR_RAISE(const auto urls, Mark(plan, {.pattern = request.pattern}));
  return Print(std::format("marked {} object(s) as done:\n{}", urls.size(), ListUrls(urls)));
}

arrow::Status ResetCommand(const Request& request) {
  ARROW_ASSIGN_OR_RAISE(const Plan plan, ConnectablePlan(request));
  EditOptions options{.pattern = request.pattern};
  if (!request.confirmed) options.confirm = AskToReset;
  ARROW_ASSIGN_OR_RAISE(const auto urls, Reset(plan, options));
  return Print(std::format("reset {} object(s):\n{}", urls.size(), ListUrls(urls)));
}

arrow::Status InitCommand(const Request& request) {
  ARROW_RETURN_NOT_OK(WriteSampleProject(request.definition.path));
  return Print(std::format("wrote {0} and data/ in {1}\nin that folder, try: sakia run {0}\n",
                           kUsualDocument, request.definition.path.string()));
}

}  // namespace sakia::pipeline
