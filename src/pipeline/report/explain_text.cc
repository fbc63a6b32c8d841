#include <cctype>
#include <format>

#include <arrow/util/string.h>

#include "pipeline/front/locations.h"
#include "pipeline/front/spellings.h"
#include "pipeline/report/explain.h"

namespace sakia::pipeline {
namespace {

std::string DescribeMode(const SinkPlan& sink) {
  std::string mode(Spell(kSinkModes, sink.mode));
  mode.front() = static_cast<char>(std::toupper(mode.front()));
  if (!sink.keys.empty()) {
    mode += std::format(" on [{}]", arrow::internal::JoinStrings(sink.keys, ", "));
  }
  if (!sink.order_by.empty()) mode += " by " + sink.order_by;
  return mode;
}

std::string DescribeSink(const SinkPlan& sink) {
  const std::string how = std::format("mode {}, from {}", DescribeMode(sink), sink.from);
  if (const auto* table = std::get_if<PostgresSink>(&sink.place)) {
    return std::format("postgres {} ({}, dsn from {})", table->target.ToString(), how,
                       table->dsn_variable.empty() ? "config" : "$" + table->dsn_variable);
  }
  if (const auto* table = std::get_if<DuckDbSink>(&sink.place)) {
    return std::format("duckdb {} ({}, file {})", table->target.ToString(), how, table->path);
  }
  if (const auto* objects = std::get_if<ObjectSink>(&sink.place)) {
    return std::format("object_store {} ({}, {})", objects->url, how,
                       Spell(kFormats, objects->format.format));
  }
  return std::format("terminal (from {})", sink.from);
}

std::string DescribeCheckpoint(const std::optional<CheckpointPlan>& checkpoint) {
  if (!checkpoint) return "disabled";
  if (!checkpoint->pramen_dsn.empty()) return Redact(checkpoint->pramen_dsn);
  if (!checkpoint->pramen_folder.empty()) return checkpoint->pramen_folder;
  return "in the sink";
}

}  // namespace

std::string ExplainAsText(const Plan& plan) {
  std::string text;
  for (const Flow& flow : plan.flows) {
    text +=
        std::format("pipeline: {}\n  source: object_store {}{} ({})\n", flow.name, flow.source.url,
                    flow.source.raw_prefix, Spell(kFormats, flow.source.format));
    for (const TransformPlan& transform : flow.transforms) {
      text += std::format("  transform {}: sql\n", transform.id);
    }
    for (const SinkPlan& sink : flow.sinks) {
      text += std::format("  sink {}: {}\n", sink.id, DescribeSink(sink));
    }
    text += std::format("  runtime: target batch {} B, max inflight {} B, checkpoint {}\n",
                        plan.runtime.target_batch_bytes, plan.runtime.max_inflight_bytes,
                        DescribeCheckpoint(flow.checkpoint));
  }
  return text;
}

}  // namespace sakia::pipeline
