#include "singer/input/declaration.h"

#include <utility>
#include <vector>

#include "singer/input/metadata.h"

namespace sakia {
namespace {

/// Absent or null means none, and one name may stand without a list.
arrow::Result<std::vector<std::string>> KeyPropertiesOf(const JsonValue& message) {
  std::vector<std::string> names;
  const JsonValue* keys = message.Find("key_properties");
  if (!keys || keys->is(JsonKind::kNull)) return names;
  const JsonValue* first = keys->is(JsonKind::kArray) ? keys + 1 : keys;
  for (const JsonValue* key = first; key != keys + keys->span; ++key) {
    if (!key->is(JsonKind::kString)) {
      return arrow::Status::Invalid("the SCHEMA's 'key_properties' is not a list of names");
    }
    names.emplace_back(key->text());
  }
  return names;
}

/// Only for keys that a map brings in: a tap's own may be undeclared.
arrow::Status CheckMappedKeys(const Declaration& source, const OutputStream& output) {
  if (output.shape.key_properties == source.shape.key_properties) return arrow::Status::OK();
  for (const std::string& key : output.shape.key_properties) {
    if (output.final_schema()->Find("properties")->Find(key)) continue;
    return arrow::Status::Invalid("the key property '", key, "' is not in the mapped schema");
  }
  return arrow::Status::OK();
}

}  // namespace

arrow::Result<std::shared_ptr<const Declaration>> Declaration::Read(std::string_view line) {
  auto read = std::make_shared<Declaration>();
  ARROW_ASSIGN_OR_RAISE(const JsonDocument message, ParseJsonDocument(line));
  read->stream = message->Find("stream")->text();
  ARROW_ASSIGN_OR_RAISE(read->shape.key_properties, KeyPropertiesOf(*message));
  const JsonValue* schema = message->Find("schema");
  if (!schema || !schema->Find("properties", JsonKind::kObject)) {
    return arrow::Status::Invalid("the SCHEMA has no object at 'schema.properties'");
  }
  read->shape.schema = JsonDocument(message, schema);
  return read;
}

bool Declaration::SameAs(const JsonValue& other_message) const {
  const JsonValue* other_schema = other_message.Find("schema");
  const auto other_keys = KeyPropertiesOf(other_message);
  return other_schema != nullptr && other_keys.ok() && *other_keys == shape.key_properties &&
         JsonEquals(*other_schema, *shape.schema);
}

arrow::Result<OutputStream> OutputStream::Make(const Declaration& source, MappedStream mapped,
                                               StreamOptions options,
                                               const FlattenOptions& flatten) {
  OutputStream output{source.stream, std::move(mapped), std::move(options), source.shape};
  const RecordMap* map = output.mapped.map.get();
  if (map) {
    ARROW_RETURN_NOT_OK(
        InStreamMap(output.mapped.entry, map->MapShape(source.shape).Value(&output.shape)));
  }
  if (output.options.add_metadata) {
    ARROW_ASSIGN_OR_RAISE(const std::string extended, WithMetadataProperties(*output.shape.schema));
    ARROW_ASSIGN_OR_RAISE(output.shape.schema, ParseJsonDocument(extended));
  }
  if (flatten.max_depth > 0) {
    // A map runs before flattening, but whoever removes a flat name wants it gone.
    std::vector<std::string> hidden = map ? map->Removed() : std::vector<std::string>();
    std::erase_if(hidden,
                  [&](const std::string& name) { return !name.contains(flatten.separator); });
    ARROW_ASSIGN_OR_RAISE(output.flattener, Flattener::Make(*output.shape.schema, flatten, hidden));
  }
  ARROW_RETURN_NOT_OK(InStreamMap(output.mapped.entry, CheckMappedKeys(source, output)));
  return output;
}

}  // namespace sakia
