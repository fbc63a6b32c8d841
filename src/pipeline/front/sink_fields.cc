#include "pipeline/front/sink_fields.h"

#include <format>
#include <set>

#include "pipeline/front/locations.h"
#include "pipeline/front/spellings.h"

namespace sakia::pipeline {
namespace {

using Keys = std::vector<std::string_view>;

void ReadMode(const Field& field, SinkPlan& sink) {
  sink.mode = field["mode"].Choice(kSinkModes);
  sink.keys = field["keys"].Words();
  sink.order_by = field["orderBy"].Word();
  sink.create = field["create"].Flag();
  sink.add_columns = field["addColumns"].Flag();
  sink.allow_empty = field["allowEmpty"].Flag();

  if (sink.mode != SinkMode::kUpsert) {
    if (!sink.keys.empty()) field["keys"].Breaks("is for the mode `upsert` only");
    if (!sink.order_by.empty()) field["orderBy"].Breaks("is for the mode `upsert` only");
  } else if (std::holds_alternative<ObjectSink>(sink.place)) {
    field["mode"].Breaks("objects cannot be upserted");
  } else if (sink.keys.empty()) {
    field["keys"].Breaks("an upsert needs at least one key");
  } else if (std::set(sink.keys.begin(), sink.keys.end()).size() != sink.keys.size()) {
    field["keys"].Breaks("names a column twice");
  }
}

PostgresSink ReadPostgres(const Field& field) {
  PostgresSink sink{.dsn_variable = field["dsnEnv"].Word("PRAMEN_POSTGRES_DSN"),
                    .dsn_variable_required = field["dsnEnv"].present(),
                    .target = ReadTableName(field["target"].Required(), false)};
  if (sink.dsn_variable.find_first_of(":=$") != std::string::npos) {
    field["dsnEnv"].Breaks("must be the name of a variable, not its value and with no `$`");
  }
  return sink;
}

DuckDbSink ReadDuckDb(const Field& field) {
  DuckDbSink sink{.path = field["path"].Required().Word(),
                  .target = ReadTableName(field["target"].Required(), true)};
  if (sink.target.schema.empty()) sink.target.schema = "main";
  if (!SchemeOf(sink.path).empty() || sink.path.starts_with(":memory:")) {
    field["path"].Breaks("must be the path of a local file");
  }
  return sink;
}

ObjectSink ReadObjects(const Field& field, const Field& residency) {
  ObjectSink sink{.url = ReadStoreUrl(field, residency)};
  const Field format = field["format"].Required();
  format.Only({"type", "compression", "level"});
  sink.format.format = format["type"].Required().Choice(kFormats);
  sink.format.codec = format["compression"].Choice(kCodecs);
  if (sink.format.format == Format::kParquet && !format["compression"].present()) {
    sink.format.codec = Codec::kZstd;
  }
  if (format["level"].present()) {
    sink.format.level = static_cast<int>(format["level"].Integer(1, 1, 19));
  }
  if (const arrow::Status status = sink.format.Check(); !status.ok()) {
    format.Breaks(status.message());
  }
  return sink;
}

}  // namespace

postgres::TableName ReadTableName(const Field& field, bool schema_optional) {
  const std::string text = field.Text();
  const size_t dot = text.find('.');
  const bool bare = dot == std::string::npos;
  postgres::TableName table{.schema = bare ? "" : text.substr(0, dot),
                            .name = bare ? text : text.substr(dot + 1)};
  if (IsBlank(table.name) || table.name.contains('.') ||
      (IsBlank(table.schema) && !(bare && schema_optional))) {
    field.Breaks(schema_optional ? "must be `table` or `schema.table`" : "must be `schema.table`");
  }
  return table;
}

SinkPlan ReadSink(const Field& field, const std::string& id, Keys keys, const Field& residency) {
  SinkPlan sink{.id = id, .place = TerminalSink{}};
  if (field["type"].Required().Text() == "flightSql") {
    field["type"].Breaks(
        std::format("the sink `{}` has the type `flightSql`, which Sakia cannot write", id));
    return sink;
  }
  const std::string_view type =
      kSinkTypes.at(field["type"].OneOf({kSinkTypes.begin(), kSinkTypes.end()}));
  keys.emplace_back("type");
  if (type == "postgres" || type == "duckdb") {
    keys.insert(keys.end(), {"target", type == "postgres" ? "dsnEnv" : "path", "mode", "keys",
                             "orderBy", "create", "addColumns", "allowEmpty"});
  } else if (type == "object_store") {
    keys.insert(keys.end(), {"url", "location", "format", "mode", "allowEmpty"});
  }
  field.Only(keys);
  if (type == "postgres") sink.place = ReadPostgres(field);
  if (type == "duckdb") sink.place = ReadDuckDb(field);
  if (type == "object_store") sink.place = ReadObjects(field, residency);
  ReadMode(field, sink);
  return sink;
}

}  // namespace sakia::pipeline
