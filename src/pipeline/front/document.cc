#include "pipeline/front/document.h"

#include <algorithm>
#include <format>
#include <utility>

#include "pipeline/front/column_type.h"
#include "pipeline/front/field.h"
#include "pipeline/front/locations.h"
#include "pipeline/front/sink_fields.h"
#include "pipeline/front/spellings.h"
#include "pipeline/front/stages.h"
#include "sakia/error.h"

namespace sakia::pipeline {
namespace {

constexpr size_t kMaxNameBytes = 63;
constexpr int64_t kMaxConnections = 64;

std::string ReadName(const Field& metadata) {
  metadata.Only({"name"});
  std::string name = metadata["name"].Required().Text();
  if (name.empty() || name.size() > kMaxNameBytes || name.starts_with('-') || name.ends_with('-') ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
    metadata["name"].Breaks("must be 1 to 63 of a-z, 0-9 and `-`, with no `-` at either end");
  }
  return name;
}

CsvOptions ReadCsvOptions(const Field& format) {
  CsvOptions csv;
  if (format["skipLines"].present()) csv.skip_lines = format["skipLines"].Integer(0, 0);
  if (!format["delimiter"].present()) return csv;
  std::string delimiter = format["delimiter"].Text();
  if (delimiter == "\\t" || delimiter == "tab") delimiter = "\t";
  if (delimiter.size() == 1 && delimiter.find_first_of("\"\r\n") == std::string::npos) {
    csv.delimiter = delimiter.front();
  } else {
    format["delimiter"].Breaks("must be one ASCII character, and no quote or line end");
  }
  return csv;
}

std::vector<Column> ReadColumns(const Field& field) {
  std::vector<Column> columns;
  for (const Field& member : field.Members()) {
    std::optional<Column> column = ParseColumnType(member.Required().Text());
    if (!column) member.Breaks(std::format("must be one of: {}", kColumnTypeNames));
    columns.push_back(std::move(column).value_or(Column{}));
    columns.back().name = member.key();
  }
  return columns;
}

SourcePlan ReadSource(const Field& field, const Field& residency, bool own_version) {
  field.Only(
      {"type", "url", "format", "location", "exclude", "recursive", "columns", "pathColumns"});
  field["type"].Required().OneOf({"object_store"});
  SourcePlan source{.url = ReadStoreUrl(field, residency),
                    .exclude = field["exclude"].Words(),
                    .recursive = field["recursive"].Flag(own_version),
                    .skip_hidden = own_version,
                    .path_columns = field["pathColumns"].Flag(),
                    .columns = ReadColumns(field["columns"])};
  const Field format = field["format"].Required();
  source.format = format["type"].Required().Choice(kFormats);
  if (source.format == Format::kCsv) {
    format.Only({"type", "delimiter", "skipLines"});
    source.csv = ReadCsvOptions(format);
  } else if (own_version) {
    format.Only({"type"});  // Pramen lets other keys pass here.
  }
  return source;
}

void ReadPramenStore(const Field& field, CheckpointPlan& checkpoint) {
  const std::string url = field.Word();
  const std::string scheme = SchemeOf(url);
  if (scheme == "postgres" || scheme == "postgresql") {
    checkpoint.pramen_dsn = scheme + url.substr(scheme.size());
  } else if (scheme == "file") {
    checkpoint.pramen_folder = url.substr(std::string_view("file://").size());
  } else if (scheme.empty() && !url.contains("password=")) {
    checkpoint.pramen_folder = url;
  } else {
    field.Breaks("must be a folder, or a file:// or postgres:// URL");
  }
}

std::optional<CheckpointPlan> ReadCheckpoint(const Field& field) {
  if (!field.present() || (field.is_scalar() && !field.Flag())) return std::nullopt;
  CheckpointPlan checkpoint;
  if (field.is_scalar()) return checkpoint;
  field.Only({"url", "table", "onChanged"});
  ReadPramenStore(field["url"], checkpoint);
  if (field["table"].present()) checkpoint.table = ReadTableName(field["table"], true);
  checkpoint.on_changed = field["onChanged"].Choice(kOnChanged);
  return checkpoint;
}

RuntimePlan ReadRuntime(const Field& field, const Flow& flow) {
  field.Only({"checkpoint", "commit", "connections", "partialAggregates", "targetBatchBytes",
              "maxInflightBytes", "residency", "wasmOciAllowlist"});
  RuntimePlan runtime{.integer_division = true};
  runtime.target_batch_bytes = field["targetBatchBytes"].Integer(runtime.target_batch_bytes, 1);
  runtime.max_inflight_bytes = field["maxInflightBytes"].Integer(runtime.max_inflight_bytes, 1);
  if (runtime.max_inflight_bytes < runtime.target_batch_bytes) {
    field["maxInflightBytes"].Breaks("must be at least targetBatchBytes");
  }
  runtime.partial_aggregates = field["partialAggregates"].Flag();
  runtime.commit = field["commit"].Choice(kCommits);
  if (const Field connections = field["connections"]; connections.present()) {
    runtime.connections = static_cast<int>(connections.Integer(1, 1, kMaxConnections));
    if (runtime.commit == Commit::kRun && runtime.connections > 1) {
      connections.Breaks("needs `commit: object`, since one transaction has one connection");
    }
  }
  if (runtime.commit == Commit::kObject &&
      std::ranges::count(flow.sinks, SinkMode::kOverwrite, &SinkPlan::mode) > 0) {
    field["commit"].Breaks("`object` cannot overwrite, since that takes one transaction");
  }
  for (const Field& image : field["wasmOciAllowlist"].Items()) image.Text();
  return runtime;
}

}  // namespace

arrow::Result<Definition> ReadDocument(const std::filesystem::path& file) {
  ARROW_ASSIGN_OR_RAISE(const YamlNode tree, ReadYamlFile(file));
  if (!tree.Find("spec") && (tree.Find("sources") || tree.Find("sinks"))) {
    return Error(ErrorKind::kConfig, file.string(),
                 " is part of a Gojjam project; name the project's folder instead");
  }
  Problems problems(file.string());
  const Field root(tree, problems);
  root.Only({"apiVersion", "kind", "metadata", "spec"});
  const bool own_version = root["apiVersion"].Required().OneOf({kOwnVersion, kPramenVersion}) == 0;
  root["kind"].Required().OneOf({"Pipeline"});

  Flow flow{.name = ReadName(root["metadata"].Required())};
  const Field spec = root["spec"].Required();
  spec.Only({"source", "transforms", "sink", "sinks", "runtime", "models"});
  const Field runtime = spec["runtime"];
  flow.source = ReadSource(spec["source"].Required(), runtime["residency"], own_version);
  ReadStages(spec, flow);
  Plan plan{.name = flow.name, .runtime = ReadRuntime(runtime, flow)};
  flow.checkpoint = ReadCheckpoint(runtime["checkpoint"]);
  CheckResidency(runtime["residency"], spec["models"]);
  ARROW_RETURN_NOT_OK(problems.ToStatus());

  plan.flows.push_back(std::move(flow));
  return Definition{
      .plan = std::move(plan), .api_version = root["apiVersion"].Text(), .document = tree};
}

}  // namespace sakia::pipeline
