#include "singer/map/stream_maps.h"

#include "base/wildcard.h"
#include "sakia/error.h"

namespace sakia {
namespace {

arrow::Result<std::optional<std::string>> ReadName(const JsonValue& entry, std::string_view key) {
  const JsonValue* name = entry.Find(key);
  if (!name || name->is(JsonKind::kNull)) return std::nullopt;
  if (name->is(JsonKind::kString) && name->size > 0) return std::string(name->text());
  return arrow::Status::Invalid("'", key, "' must be a stream's name");
}

arrow::Result<JsonDocument> ReadObject(const Config& config, std::string_view setting) {
  return ParseJsonDocument(config.Has(setting) ? config.Json(setting) : "{}");
}

}  // namespace

arrow::Status InStreamMap(const std::string& entry, const arrow::Status& status) {
  if (status.ok()) return status;
  return Error(ErrorKind::kBadStreamMap, "stream_maps, entry '", entry, "': ", status.message());
}

arrow::Result<StreamMaps> StreamMaps::Read(const Config& config) {
  ARROW_ASSIGN_OR_RAISE(const JsonDocument entries, ReadObject(config, "stream_maps"));
  ARROW_ASSIGN_OR_RAISE(const JsonDocument constants, ReadObject(config, "stream_map_config"));
  StreamMaps maps;
  for (const JsonValue& value : *entries) {
    if (value.key().name == "__else__" && MeansDrop(value)) {
      maps.drops_others_ = true;
      continue;
    }
    arrow::Result<Entry> entry = ReadEntry(value, constants);
    ARROW_RETURN_NOT_OK(InStreamMap(std::string(value.key().name), entry.status()));
    maps.entries_.push_back(*std::move(entry));
  }
  return maps;
}

arrow::Result<StreamMaps::Entry> StreamMaps::ReadEntry(const JsonValue& value,
                                                       const JsonDocument& config) {
  const std::string key(value.key().name);
  if (key.starts_with("__")) {
    return arrow::Status::Invalid("the only option beside the streams is \"__else__\": null");
  }
  Entry entry{key, key};
  if (MeansDrop(value)) return entry;
  if (!value.is(JsonKind::kObject)) return arrow::Status::Invalid("it must be an object, or null");
  ARROW_ASSIGN_OR_RAISE(RecordMap map, RecordMap::Compile(value, config));
  entry.map = std::make_shared<RecordMap>(std::move(map));
  ARROW_ASSIGN_OR_RAISE(const auto source, ReadName(value, "__source__"));
  entry.source = source.value_or(key);
  ARROW_ASSIGN_OR_RAISE(entry.alias, ReadName(value, "__alias__"));
  const std::string alias = entry.alias.value_or("");
  if (alias.contains("__stream_name__") || alias.find_first_of("'\"") == 0) {
    auto compiled = Expression::Compile(alias, config);
    ARROW_RETURN_NOT_OK(InContext("the expression for '__alias__'", compiled.status()));
    entry.alias_expression = *std::move(compiled);
  }
  return entry;
}

arrow::Result<MappedStream> StreamMaps::Entry::OutputOf(const std::string& stream) const {
  if (!alias_expression)
    return MappedStream{alias.value_or(source == key ? stream : key), key, map};
  ARROW_ASSIGN_OR_RAISE(const JsonDocument no_record, ParseJsonDocument("{}"));
  Expression::Workspace workspace;
  ARROW_ASSIGN_OR_RAISE(const JsonValue* name,
                        alias_expression->Evaluate({*no_record, {}, stream, stream}, workspace));
  if (!name->is(JsonKind::kString)) return arrow::Status::Invalid("'__alias__' gives no string");
  return MappedStream{std::string(name->text()), key, map};
}

arrow::Result<std::vector<MappedStream>> StreamMaps::OutputsOf(const std::string& stream) const {
  const Entry* own = nullptr;
  std::vector<const Entry*> chosen;
  for (const Entry& entry : entries_) {
    if (!WildcardMatches(entry.source, stream)) continue;
    (entry.source == entry.key ? own : chosen.emplace_back()) = &entry;
  }
  std::vector<MappedStream> outputs;
  if (!own && !drops_others_) outputs.push_back({stream});
  if (own && own->map) chosen.insert(chosen.begin(), own);
  for (const Entry* entry : chosen) {
    arrow::Result<MappedStream> output = entry->OutputOf(stream);
    ARROW_RETURN_NOT_OK(InStreamMap(entry->key, output.status()));
    outputs.push_back(*std::move(output));
  }
  return outputs;
}

}  // namespace sakia
