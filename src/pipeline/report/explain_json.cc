#include "pipeline/front/column_type.h"
#include "pipeline/front/locations.h"
#include "pipeline/front/spellings.h"
#include "pipeline/report/explain.h"
#include "pipeline/report/json_line.h"

namespace sakia::pipeline {
namespace {

std::string SpellTable(const postgres::TableName& table) {
  return table.schema.empty() ? table.name : table.ToString();
}

Json SourceJson(const SourcePlan& source) {
  Json format{{"type", Spell(kFormats, source.format)}};
  if (source.csv.delimiter) format["delimiter"] = std::string(1, *source.csv.delimiter);
  if (source.format == Format::kCsv) format["skipLines"] = source.csv.skip_lines;
  Json columns = Json::object();
  for (const Column& column : source.columns) columns[column.name] = SpellColumnType(column);
  return {{"type", "object_store"},    {"url", source.url + source.raw_prefix},
          {"format", format},          {"recursive", source.recursive},
          {"exclude", source.exclude}, {"pathColumns", source.path_columns},
          {"columns", columns}};
}

Json SinkJson(const SinkPlan& sink) {
  Json json{{"id", sink.id}, {"from", sink.from}, {"type", kSinkTypes.at(sink.place.index())}};
  if (const auto* postgres = std::get_if<PostgresSink>(&sink.place)) {
    json["target"] = SpellTable(postgres->target);
    if (!postgres->dsn_variable.empty()) json["dsnEnv"] = postgres->dsn_variable;
  } else if (const auto* duckdb = std::get_if<DuckDbSink>(&sink.place)) {
    json.update({{"target", SpellTable(duckdb->target)}, {"path", duckdb->path}});
  } else if (const auto* objects = std::get_if<ObjectSink>(&sink.place)) {
    json["url"] = objects->url;
    json["format"] = {{"type", Spell(kFormats, objects->format.format)},
                      {"compression", Spell(kCodecs, objects->format.codec)}};
    if (objects->format.level) json["format"]["level"] = *objects->format.level;
  } else {
    return json;
  }
  json.update({{"mode", Spell(kSinkModes, sink.mode)}, {"allowEmpty", sink.allow_empty}});
  if (!json.contains("target")) return json;
  json.update({{"keys", sink.keys}, {"create", sink.create}, {"addColumns", sink.add_columns}});
  if (!sink.order_by.empty()) json["orderBy"] = sink.order_by;
  return json;
}

Json RuntimeJson(const RuntimePlan& runtime, const std::optional<CheckpointPlan>& checkpoint) {
  Json json{{"targetBatchBytes", runtime.target_batch_bytes},
            {"maxInflightBytes", runtime.max_inflight_bytes},
            {"commit", Spell(kCommits, runtime.commit)},
            {"partialAggregates", runtime.partial_aggregates},
            {"checkpoint", nullptr}};
  if (runtime.connections) json["connections"] = *runtime.connections;
  if (!checkpoint) return json;
  json["checkpoint"] = {{"table", SpellTable(checkpoint->table)},
                        {"onChanged", Spell(kOnChanged, checkpoint->on_changed)}};
  const std::string url = checkpoint->pramen_folder + Redact(checkpoint->pramen_dsn);
  if (!url.empty()) json["checkpoint"]["url"] = url;
  return json;
}

Json AsWritten(const YamlNode& node) {
  if (node.kind == YamlNode::Kind::kScalar) return Redact(node.text);
  Json json;
  if (node.kind == YamlNode::Kind::kList) json = Json::array();
  for (const YamlNode& child : node.children) {
    (json.is_array() ? json.emplace_back() : json[child.key]) = AsWritten(child);
  }
  return json;
}

/// Copies the fields that only validation reads, and that a plan therefore lacks.
void AddDeclarations(const YamlNode& written, Json& json) {
  for (const YamlNode& member : written.children) {
    const std::string& key = member.key;
    if (key == "location" || key == "residency" || key == "wasmOciAllowlist" || key == "models") {
      json[key] = AsWritten(member);
    } else if (key == "spec" || key == "source" || key == "runtime") {
      AddDeclarations(member, json[key]);
    }
  }
}

Json FlowJson(const Definition& definition, const Flow& flow) {
  Json spec{{"source", SourceJson(flow.source)}, {"transforms", Json::array()}};
  for (const TransformPlan& transform : flow.transforms) {
    spec["transforms"].push_back({{"id", transform.id},
                                  {"type", "sql"},
                                  {"from", transform.from},
                                  {"query", transform.query}});
  }
  if (flow.sinks.size() == 1 && flow.sinks.front().id == kOnlySink) {
    spec["sink"] = SinkJson(flow.sinks.front());
    for (const char* fixed : {"id", "from"}) spec["sink"].erase(fixed);
  } else {
    for (const SinkPlan& sink : flow.sinks) spec["sinks"].push_back(SinkJson(sink));
  }
  spec["runtime"] = RuntimeJson(definition.plan.runtime, flow.checkpoint);
  Json json{{"apiVersion", definition.api_version},
            {"kind", "Pipeline"},
            {"metadata", {{"name", flow.name}}},
            {"spec", spec}};
  if (definition.api_version.empty()) json.erase("apiVersion");
  AddDeclarations(definition.document, json);
  return json;
}

}  // namespace

std::string ExplainAsJson(const Definition& definition) {
  Json flows = Json::array();
  for (const Flow& flow : definition.plan.flows) flows.push_back(FlowJson(definition, flow));
  return JsonLine(definition.api_version.empty() ? flows : flows.front(), 2);
}

}  // namespace sakia::pipeline
