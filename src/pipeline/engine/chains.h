// The queries between a source and each sink, and what a run cannot do with them.
#pragma once

#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "pipeline/plan.h"
#include "pipeline/run.h"
#include "pipeline/source/source_table.h"
#include "sql/query.h"

namespace sakia::pipeline {

/// A session that opens on first use, so that a run without SQL never starts DuckDB.
class LazySession {
 public:
  LazySession(const RuntimePlan& runtime, std::stop_token stop);

  arrow::Result<sql::Session*> Get();

 private:
  const sql::SessionOptions options_;
  std::unique_ptr<sql::Session> session_;
};

/// What one DuckDB database may hold before it spills.
int64_t SqlMemoryBytes(const RuntimePlan& runtime);

struct Chain {
  /// The first query whose result depends on seeing all rows; null if there is none.
  const sql::Query* FirstNeedingAllRows() const;
  bool KeepsOrder() const;
  /// How to read each column of the source, given how the sink wants those that reach it untouched.
  PurposeOf Purposes(PurposeOf at_sink) const;
  /// For messages.
  std::string Name() const;

  std::vector<sql::Query> queries;  ///< From the source on. None if the sink reads the source.
};

using Chains = std::map<const SinkPlan*, Chain>;

/// Refusals are `ErrorKind::kConfig`.
arrow::Result<Chains> AnalyseChains(const Plan& plan, const RunOptions& options,
                                    LazySession& session);

}  // namespace sakia::pipeline
