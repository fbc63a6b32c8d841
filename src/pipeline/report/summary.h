// What a run and `sakia status` print on stdout, for people and as JSON.
#pragma once

#include <string>
#include <vector>

#include <arrow/status.h>

#include "pipeline/run.h"

namespace sakia::pipeline {

/// The sums over a run's flows and sinks.
struct Totals {
  explicit Totals(const RunSummary& summary);

  ObjectCounts objects{};
  int64_t objects_loaded = 0;
  int64_t rows_in = 0;
  SinkSummary out{};
  bool nothing_to_do = true;
};

/// Pramen's line, and a second one if some objects changed or were passed over.
std::string SummaryAsText(const RunSummary& summary, const RunOptions& options);
std::string SummaryAsJson(const std::string& pipeline, const RunSummary& summary,
                          const RunOptions& options);
std::string FailureAsJson(const arrow::Status& failure);

/// Lists the loaded objects too if `all`, and otherwise only the first that are not.
std::string StatusAsText(const std::vector<FlowStatus>& flows, bool all);
/// A line for each flow, with all its objects.
std::string StatusAsJson(const std::vector<FlowStatus>& flows);

}  // namespace sakia::pipeline
