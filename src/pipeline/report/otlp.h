// A run's final counters, for an OpenTelemetry collector.
#pragma once

#include <string>

#include <arrow/status.h>

#include "pipeline/run.h"

namespace sakia::pipeline {

/// One OTLP/HTTP request in JSON. The metrics have Pramen's names, so that dashboards go on
/// working.
arrow::Status PushMetrics(std::string endpoint, const std::string& pipeline,
                          const RunSummary& summary);

}  // namespace sakia::pipeline
