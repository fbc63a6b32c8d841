#include "pipeline/report/summary.h"

#include <array>
#include <format>

#include <arrow/util/string.h>

#include "base/progress.h"
#include "pipeline/report/json_line.h"
#include "sakia/error.h"

namespace sakia::pipeline {
namespace {

constexpr size_t kObjectsShown = 20;

std::string_view NameOf(ObjectState state) {
  constexpr auto kInEnumOrder = std::to_array<std::string_view>({"loaded", "pending", "changed"});
  return kInEnumOrder.at(static_cast<size_t>(state));
}

std::string FormatSeconds(double seconds) {
  return seconds < 1 ? std::format("{:.2f}ms", seconds * 1e3) : std::format("{:.2f}s", seconds);
}

std::string DescribePending(const ObjectCounts& objects) {
  return std::format("{} of {} object(s) pending ({})", objects.pending, objects.listed,
                     FormatBytes(static_cast<double>(objects.pending_bytes)));
}

/// A line, or nothing.
std::string DescribeExceptions(const ObjectCounts& objects) {
  std::vector<std::string> parts;
  const auto note = [&parts](int64_t count, std::string_view what) {
    if (count > 0) parts.push_back(std::format("{} {}", count, what));
  };
  note(objects.changed, "changed since they were loaded");
  note(objects.skipped, "skipped (hidden, empty, excluded or of another format)");
  note(objects.left_out, "left out in subfolders (source.recursive takes them)");
  return parts.empty() ? "" : "objects: " + arrow::internal::JoinStrings(parts, ", ") + '\n';
}

std::string Headline(const RunSummary& summary, const Totals& totals, const RunOptions& options) {
  if (options.dry_run) {
    return std::format("dry run complete: {}; nothing was changed",
                       DescribePending(totals.objects));
  }
  if (totals.nothing_to_do) {
    return std::format(
        "nothing to do: all {} work unit(s) under the source are already completed in the "
        "checkpoint store",
        totals.objects.listed);
  }
  const double seconds = summary.elapsed.count();
  return std::format(
      "{}run complete: {} rows in / {} rows out in {} ({:.0f} rows/s out, {} batches, {:.1f} MiB "
      "written)",
      options.smoke_rows ? "smoke " : "", totals.rows_in, totals.out.rows, FormatSeconds(seconds),
      static_cast<double>(totals.out.rows) / seconds, totals.out.batches,
      static_cast<double>(totals.out.bytes) / (1 << 20));
}

std::string_view OutcomeOf(const Totals& totals, const RunOptions& options) {
  if (options.dry_run) return "dry_run";
  if (options.smoke_rows) return "smoke";
  return totals.nothing_to_do ? "nothing_to_do" : "complete";
}

Json CountsJson(const ObjectCounts& objects) {
  return {{"objects_listed", objects.listed},     {"objects_pending", objects.pending},
          {"objects_changed", objects.changed},   {"objects_skipped", objects.skipped},
          {"objects_left_out", objects.left_out}, {"bytes_pending", objects.pending_bytes}};
}

Json WrittenJson(const SinkSummary& sink) {
  return {{"rows_out", sink.rows},
          {"rows_stored", sink.rows_stored},
          {"batches", sink.batches},
          {"bytes_out", sink.bytes}};
}

}  // namespace

Totals::Totals(const RunSummary& summary) {
  for (const FlowSummary& flow : summary.flows) {
    for (const auto count :
         {&ObjectCounts::listed, &ObjectCounts::pending, &ObjectCounts::pending_bytes,
          &ObjectCounts::changed, &ObjectCounts::skipped, &ObjectCounts::left_out}) {
      objects.*count += flow.objects.*count;
    }
    objects_loaded += flow.objects_loaded;
    rows_in += flow.rows_in;
    nothing_to_do &= flow.nothing_to_do;
    for (const SinkSummary& sink : flow.sinks) {
      out.rows += sink.rows;
      out.rows_stored += sink.rows_stored;
      out.batches += sink.batches;
      out.bytes += sink.bytes;
    }
  }
}

std::string SummaryAsText(const RunSummary& summary, const RunOptions& options) {
  const Totals totals(summary);
  return Headline(summary, totals, options) + '\n' + DescribeExceptions(totals.objects);
}

std::string SummaryAsJson(const std::string& pipeline, const RunSummary& summary,
                          const RunOptions& options) {
  const Totals totals(summary);
  Json json{{"status", OutcomeOf(totals, options)}, {"pipeline", pipeline}, {"shard", nullptr}};
  if (options.shard) {
    json["shard"] = std::format("{}/{}", options.shard->index, options.shard->count);
  }
  json.update(CountsJson(totals.objects));
  json.update({{"objects_loaded", totals.objects_loaded}, {"rows_in", totals.rows_in}});
  json.update(WrittenJson(totals.out));
  json.update({{"seconds", summary.elapsed.count()}, {"sinks", Json::array()}});
  for (const FlowSummary& flow : summary.flows) {
    for (const SinkSummary& sink : flow.sinks) {
      json["sinks"].push_back({{"id", sink.id}, {"target", sink.target}});
      json["sinks"].back().update(WrittenJson(sink));
    }
  }
  return JsonLine(json);
}

std::string FailureAsJson(const arrow::Status& failure) {
  return JsonLine(
      {{"status", "failed"}, {"exit_code", ExitCode(failure)}, {"error", failure.message()}});
}

std::string StatusAsText(const std::vector<FlowStatus>& flows, bool all) {
  std::string text;
  for (const FlowStatus& flow : flows) {
    text += std::format("{}: {}{}\n{}", flow.name, DescribePending(flow.counts),
                        flow.checkpointed ? "" : "; with no checkpoint, each run loads them all",
                        DescribeExceptions(flow.counts));
    size_t count = 0;
    for (const ObjectStatus& object : flow.objects) {
      if (!all && (object.state == ObjectState::kLoaded || ++count > kObjectsShown)) continue;
      text += std::format("  {:<7}  {}\n", NameOf(object.state), object.url);
    }
    if (count > kObjectsShown) {
      text += std::format("  and {} more; --all lists them\n", count - kObjectsShown);
    }
  }
  return text;
}

std::string StatusAsJson(const std::vector<FlowStatus>& flows) {
  std::string text;
  for (const FlowStatus& flow : flows) {
    Json json{{"pipeline", flow.name}, {"checkpoint", flow.checkpointed}};
    json.update(CountsJson(flow.counts));
    Json& objects = json["objects"] = Json::array();
    for (const ObjectStatus& object : flow.objects) {
      objects.push_back(
          {{"url", object.url}, {"size", object.size}, {"state", NameOf(object.state)}});
    }
    text += JsonLine(json);
  }
  return text;
}

}  // namespace sakia::pipeline
