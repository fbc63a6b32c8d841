#include "pipeline/run.h"

#include <algorithm>
#include <atomic>
#include <format>
#include <future>
#include <utility>

#include "base/backoff.h"
#include "base/guard.h"
#include "base/sleep.h"
#include "pipeline/engine/backlog.h"
#include "pipeline/engine/chains.h"
#include "pipeline/engine/job.h"
#include "pipeline/engine/preflight.h"
#include "sakia/error.h"
#include "sakia/log.h"

namespace sakia::pipeline {
namespace {

FlowSummary StartSummary(const Backlog& backlog, const Destinations& destinations) {
  const Flow& flow = *backlog.flow;
  FlowSummary summary{flow.name, backlog.consulted, backlog.Counts()};
  summary.nothing_to_do = backlog.consulted && summary.objects.pending == 0;
  for (const SinkPlan& sink : flow.sinks) {
    summary.sinks.push_back({sink.id, destinations.sink(sink).target()});
    summary.nothing_to_do &= sink.mode != SinkMode::kOverwrite;
  }
  return summary;
}

void LogStart(const FlowSummary& flow) {
  if (flow.checkpointed) {
    Log(LogLevel::kInfo, std::format("checkpoint store consulted total_units={} pending_units={}",
                                     flow.objects.listed, flow.objects.pending));
  }
  if (!flow.nothing_to_do) Log(LogLevel::kInfo, "run starting pipeline=" + flow.name);
}

void LogEnd(const Flow& flow, const FlowSummary& summary) {
  if (summary.nothing_to_do) return;
  for (size_t i = 0; const SinkSummary& sink : summary.sinks) {
    if (flow.sinks[i++].mode != SinkMode::kUpsert) continue;
    Log(LogLevel::kInfo,
        std::format("upsert merge applied rows={} target={}", sink.rows_stored, sink.target));
  }
  if (summary.checkpointed) {
    Log(LogLevel::kInfo,
        std::format("checkpoint updated completed_units={}", summary.objects_loaded));
  }
}

/// Adds to the counts of any earlier attempt in `summary`.
arrow::Status Execute(const Plan& plan, const RunOptions& options, RunSummary& summary,
                      std::atomic<bool>& committed) {
  std::stop_source stop;
  const std::stop_callback forward(options.stop, [&] { stop.request_stop(); });
  const SinkContext context{.rehearsal = options.dry_run || options.smoke_rows.has_value(),
                            .memory_bytes = SqlMemoryBytes(plan.runtime),
                            .stop = stop.get_token(),
                            .committed = &committed};
  // Starting DuckDB takes about as long as listing and connecting do.
  auto opening = std::async(std::launch::async, [&] {
    return Guard([&] { return Site::Open(plan, context, options.shard); });
  });
  LazySession session(plan.runtime, context.stop);
  const arrow::Result<Chains> chains = AnalyseChains(plan, options, session);
  if (!chains.ok()) {
    stop.request_stop();
    return chains.status();
  }
  ARROW_ASSIGN_OR_RAISE(Site site, opening.get());

  if (!committed) summary.flows.clear();
  for (Backlog& backlog : site.backlogs) {
    if (!options.smoke_rows) ARROW_RETURN_NOT_OK(backlog.Consult(*site.destinations, context.stop));
    if (!committed) summary.flows.push_back(StartSummary(backlog, *site.destinations));
  }
  ARROW_RETURN_NOT_OK(Preflight(site, options));
  for (const FlowSummary& flow : summary.flows) LogStart(flow);
  ARROW_RETURN_NOT_OK(Job(plan, options, context, site, *chains, session, summary).Run());
  for (size_t i = 0; i < plan.flows.size() && !context.rehearsal; ++i) {
    LogEnd(plan.flows[i], summary.flows[i]);
  }
  return arrow::Status::OK();
}

/// Whether starting again from the listing repeats no row.
bool CanStartOver(const Plan& plan, bool committed) {
  const auto prints = [](const SinkPlan& sink) {
    return std::holds_alternative<TerminalSink>(sink.place);
  };
  return std::ranges::all_of(plan.flows, [&](const Flow& flow) {
    return (flow.checkpoint || !committed) && std::ranges::none_of(flow.sinks, prints);
  });
}

/// Starts over, a few times, when a database's connection breaks.
arrow::Status Persevere(const Plan& plan, const RunOptions& options, RunSummary& summary) {
  constexpr int kAttempts = 4;
  Backoff backoff(std::chrono::milliseconds(500), std::chrono::seconds(2));
  std::atomic<bool> committed = false;
  for (int attempt = 1;; ++attempt) {
    arrow::Status status = Execute(plan, options, summary, committed);
    if (KindOf(status) != ErrorKind::kDisconnected || attempt == kAttempts ||
        !CanStartOver(plan, committed))
      return status;
    const Backoff::Pause pause = backoff.Next();
    Log(LogLevel::kWarning,
        std::format("{}; starting over in {} ms", status.message(), pause.count()));
    Sleep(pause, options.stop);
    ARROW_RETURN_NOT_OK(CheckNotStopped(options.stop));
  }
}

}  // namespace

arrow::Result<RunSummary> Run(const Plan& plan, const RunOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  RunSummary summary;
  arrow::Status status = Guard([&] { return Persevere(plan, options, summary); });
  summary.elapsed = std::chrono::steady_clock::now() - start;
  if (status.ok()) return summary;

  // These two kinds may say what has committed. Others are only the echo of a stop.
  if (options.stop.stop_requested() && !status.IsCancelled() && !MayPass(status)) {
    status = CheckNotStopped(options.stop);
  }
  int64_t objects = 0;
  int64_t rows = 0;
  for (const FlowSummary& flow : summary.flows) {
    objects += flow.objects_loaded;
    for (const SinkSummary& sink : flow.sinks) rows += sink.rows;
  }
  if (objects == 0) return status;
  return status.WithMessage(status.message(), "; ", objects, " object(s) with ", rows,
                            " row(s) stay committed");
}

arrow::Status CheckQueries(const Plan& plan) {
  LazySession session(plan.runtime, {});
  return Guard([&] { return AnalyseChains(plan, {}, session).status(); });
}

}  // namespace sakia::pipeline
