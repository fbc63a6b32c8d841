#include "singer/settings/schema.h"

#include "base/json_file.h"

namespace sakia {
namespace {

constexpr std::string_view kCommonProperties = R"({
  "add_record_metadata": {
    "type": ["boolean", "null"], "default": false,
    "description": "Adds the seven _sdc columns to each record."},
  "validate_records": {
    "type": ["boolean", "null"], "default": true,
    "description": "Checks each record against its stream's schema."},
  "on_invalid_record": {
    "type": ["string", "null"], "default": "fail", "enum": ["fail", "reject"],
    "description": "Whether an invalid record ends the run, or goes to the rejects."},
  "process_activate_version_messages": {
    "type": ["boolean", "null"], "default": true,
    "description": "Passes ACTIVATE_VERSION messages to the sinks."},
  "max_memory_mb": {
    "type": ["integer", "null"], "default": 96, "minimum": 1, "maximum": 1000000000,
    "description": "When open batches hold this many MiB of input in all, the largest closes."},
  "batch_size_rows": {
    "type": ["integer", "null"], "minimum": 0,
    "description": "Records per batch, unless the target's own setting says otherwise."},
  "load_method": {
    "type": ["string", "null"], "default": "append-only",
    "enum": ["append-only", "upsert", "overwrite"],
    "description": "How records join those that are already stored."},
  "stream_maps": {
    "type": ["object", "null"],
    "description": "Filters, renames, copies and changes streams and their properties."},
  "stream_map_config": {
    "type": ["object", "null"], "description": "Values that expressions read as config['name']."},
  "faker_config": {"type": ["object", "null"], "description": "Ignored: Faker is not supported."},
  "flattening_enabled": {
    "type": ["boolean", "null"], "default": false,
    "description": "Lifts the members of nested objects to the top level."},
  "flattening_max_depth": {
    "type": ["integer", "null"], "minimum": 0,
    "description": "How many levels are lifted. Required with flattening_enabled."},
  "flattening_separator": {
    "type": ["string", "null"], "default": "__", "description": "Joins the names of a lifted member."},
  "flattening_max_key_length": {
    "type": ["integer", "null"], "default": 255, "minimum": 1,
    "description": "A lifted name of this length or more is shortened."},
  "batch_config": {
    "type": ["object", "null"], "description": "Where the files of BATCH messages are.",
    "properties": {
      "storage": {"type": ["object", "null"], "description": "The files' place.", "properties": {
        "root": {
          "type": ["string", "null"],
          "description": "The folder that holds the files, whatever their URLs say."}}}}}
})";

}  // namespace

arrow::Result<Settings> FullSettingsSchema(std::string_view own_schema) {
  ARROW_ASSIGN_OR_RAISE(
      Settings schema,
      ParseJsonObject(own_schema.empty() ? "{}" : std::string(own_schema), "the settings schema"));
  Settings properties = PropertiesOf(schema);
  const Settings common = Settings::parse(kCommonProperties);
  for (const auto& [name, property] : common.items()) properties.emplace(name, Settings(property));
  schema["type"] = "object";
  schema["properties"] = std::move(properties);
  return schema;
}

const Settings* MemberOf(const Settings* object, std::string_view name) {
  if (!object) return nullptr;
  const auto found = object->find(name);
  return found == object->end() ? nullptr : &*found;
}

const Settings& PropertiesOf(const Settings& schema) {
  static const Settings kNone = Settings::object();
  const Settings* properties = MemberOf(&schema, "properties");
  return properties && properties->is_object() ? *properties : kNone;
}

}  // namespace sakia
