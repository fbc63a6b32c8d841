#include "pipeline/engine/chains.h"

#include <algorithm>
#include <utility>

#include "sakia/error.h"
#include "sql/chain.h"

namespace sakia::pipeline {
namespace {

arrow::Result<sql::Query> Analyse(const TransformPlan& transform, LazySession& lazy) {
  ARROW_ASSIGN_OR_RAISE(sql::Session * session, lazy.Get());
  ARROW_ASSIGN_OR_RAISE(sql::Query query, sql::Query::Analyse(*session, "transform " + transform.id,
                                                              transform.query));
  for (const std::string& table : query.tables) {
    if (table == sql::FoldName(transform.input_name)) continue;
    return arrow::Status::Invalid(query.name, ": there is no table `", table,
                                  "`; a query reads the table `", transform.input_name, "`");
  }
  return query;
}

/// Why the sink's queries get only a part of the source at a time; empty if they get all of it.
std::string_view WhyPartial(const Plan& plan, const Flow& flow, const SinkPlan& sink,
                            const RunOptions& options) {
  if (options.shard) return "--shard";
  if (plan.runtime.commit == Commit::kObject) return "commit: object";
  // An overwrite loads everything, whatever the ledger says.
  return flow.checkpoint && sink.mode != SinkMode::kOverwrite ? "a checkpoint" : "";
}

arrow::Status CheckShards(const SinkPlan& sink) {
  if (sink.mode == SinkMode::kOverwrite) {
    return Error(ErrorKind::kConfig, "sink ", sink.id,
                 ": --shard cannot overwrite, since each shard would delete the others' rows");
  }
  if (sink.mode == SinkMode::kUpsert && sink.order_by.empty()) {
    return Error(ErrorKind::kConfig, "sink ", sink.id,
                 ": an upsert with --shard needs orderBy, since shards arrive in any order");
  }
  return arrow::Status::OK();
}

}  // namespace

int64_t SqlMemoryBytes(const RuntimePlan& runtime) {
  return std::max(runtime.max_inflight_bytes, int64_t{128} << 20);
}

LazySession::LazySession(const RuntimePlan& runtime, std::stop_token stop)
    : options_{.memory_bytes = SqlMemoryBytes(runtime),
               .integer_division = runtime.integer_division,
               .stop = std::move(stop)} {}

arrow::Result<sql::Session*> LazySession::Get() {
  if (!session_) {
    ARROW_ASSIGN_OR_RAISE(auto session, sql::Session::Open(options_));
    ARROW_RETURN_NOT_OK(sql::AddDataFusionFunctions(*session));
    session_ = std::move(session);
  }
  return session_.get();
}

const sql::Query* Chain::FirstNeedingAllRows() const {
  const auto found = std::ranges::find_if(
      queries, [](const sql::Query& query) { return !query.needs_all_rows.empty(); });
  return found == queries.end() ? nullptr : &*found;
}

bool Chain::KeepsOrder() const { return std::ranges::all_of(queries, &sql::Query::keeps_order); }

PurposeOf Chain::Purposes(PurposeOf at_sink) const {
  if (queries.empty()) return at_sink;
  return [this, at_sink = std::move(at_sink)](std::string_view column) {
    std::string name = sql::FoldName(column);
    if (!queries.front().columns.Reads(name)) return Purpose::kUnused;
    for (const sql::Query& query : queries) {
      std::optional<std::string> passed = query.columns.PassedAs(name);
      if (!passed) return Purpose::kComputed;
      name = *std::move(passed);
    }
    return at_sink(name);
  };
}

std::string Chain::Name() const {
  std::string name;
  for (const sql::Query& query : queries) name += (name.empty() ? "" : ", or ") + query.name;
  return name;
}

arrow::Result<Chains> AnalyseChains(const Plan& plan, const RunOptions& options,
                                    LazySession& session) {
  Chains chains;
  for (const Flow& flow : plan.flows) {
    std::map<std::string, Chain> stages = {{std::string(kSourceStage), {}}};
    for (const TransformPlan& transform : flow.transforms) {
      arrow::Result<sql::Query> query = Analyse(transform, session);
      if (query.status().IsInvalid())
        return MakeError(ErrorKind::kConfig, query.status().message());
      ARROW_RETURN_NOT_OK(query);
      (stages[transform.id] = stages.at(transform.from)).queries.push_back(*std::move(query));
    }
    for (const SinkPlan& sink : flow.sinks) {
      if (options.shard) ARROW_RETURN_NOT_OK(CheckShards(sink));
      const sql::Query* query = (chains[&sink] = stages.at(sink.from)).FirstNeedingAllRows();
      const std::string_view reason = WhyPartial(plan, flow, sink, options);
      if (!query || reason.empty() || plan.runtime.partial_aggregates) continue;
      return Error(ErrorKind::kConfig, query->name, ": ", query->needs_all_rows,
                   " needs all rows, but with ", reason,
                   " the query sees only some objects at a time; if that is meant, set "
                   "runtime.partialAggregates: true");
    }
  }
  return chains;
}

}  // namespace sakia::pipeline
