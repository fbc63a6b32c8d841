#include "singer/map/record_map.h"

#include <algorithm>
#include <utility>

#include "format/json/spelling.h"
#include "sakia/error.h"
#include "singer/map/expression_type.h"

namespace sakia {
namespace {

template <typename... Parts>
arrow::Status BadMap(Parts&&... parts) {
  return Error(ErrorKind::kBadStreamMap, std::forward<Parts>(parts)...);
}

arrow::Result<Expression> CompileMember(const JsonValue& member, const JsonDocument& config) {
  if (!member.is(JsonKind::kString)) {
    return BadMap("'", member.key().name, "' must be an expression in a string, or null");
  }
  arrow::Result<Expression> compiled = Expression::Compile(member.text(), config);
  if (compiled.ok()) return compiled;
  return BadMap("the expression for '", member.key().name, "': ", compiled.status().message());
}

[[gnu::cold]] arrow::Status Failed(std::string_view name, const arrow::Status& status) {
  return Error(ErrorKind::kFailedExpression, "the stream map's expression for '", name,
               "' failed: ", status.message());
}

/// The list `required` without the names that are `removed`.
std::string StillRequired(const JsonValue& required, const std::vector<std::string>& removed) {
  std::string list;
  for (const JsonValue& name : required) {
    if (!name.is(JsonKind::kString) || std::ranges::count(removed, name.text()) > 0) continue;
    list.append(list.empty() ? "" : ",").append(name.raw());
  }
  return '[' + list + ']';
}

}  // namespace

bool MeansDrop(const JsonValue& value) {
  return value.is(JsonKind::kNull) || (value.is(JsonKind::kString) && value.text() == "__NULL__");
}

arrow::Result<RecordMap> RecordMap::Compile(const JsonValue& entry, const JsonDocument& config) {
  RecordMap map;
  for (const JsonValue& member : entry) ARROW_RETURN_NOT_OK(map.ReadMember(member, config));
  return map;
}

arrow::Status RecordMap::ReadMember(const JsonValue& member, const JsonDocument& config) {
  const std::string_view name = member.key().name;
  if (name == "__source__" || name == "__alias__") return arrow::Status::OK();
  if (name == "__filter__") {
    if (member.is(JsonKind::kNull)) return arrow::Status::OK();
    return CompileMember(member, config).Value(&filter_);
  }
  if (name == "__else__") {
    drops_others_ = true;
    return MeansDrop(member) ? arrow::Status::OK() : BadMap("'__else__' can only be null");
  }
  if (name == "__key_properties__") {
    std::vector<std::string>& keys = key_properties_.emplace();
    bool is_list = member.is(JsonKind::kArray) || member.is(JsonKind::kNull);
    for (const JsonValue& key : member) {
      is_list &= key.is(JsonKind::kString);
      if (is_list) keys.emplace_back(key.text());
    }
    return is_list ? arrow::Status::OK() : BadMap("'", name, "' must be a list of names, or null");
  }
  property_index_.Add(member.key());
  Property& property = properties_.emplace_back(MemberName(name));
  if (MeansDrop(member)) return arrow::Status::OK();
  ARROW_ASSIGN_OR_RAISE(property.expression, CompileMember(member, config));
  property.source = member.text();
  return arrow::Status::OK();
}

std::vector<std::string> RecordMap::Removed() const {
  std::vector<std::string> names;
  for (const Property& property : properties_) {
    if (!property.expression) names.emplace_back(property.name.key().name);
  }
  return names;
}

arrow::Result<StreamShape> RecordMap::MapShape(const StreamShape& source) const {
  StreamShape shape{nullptr, key_properties_.value_or(source.key_properties)};
  const std::vector<std::string> removed = Removed();
  std::vector<MemberName> keys;
  for (const std::string& key : shape.key_properties) {
    if (std::ranges::count(removed, key) > 0) {
      return BadMap("it removes the key property '", key, "'; set '__key_properties__' too");
    }
    keys.emplace_back(key);
  }

  std::vector<JsonDocument> types;
  std::vector<const JsonValue*> values;
  for (const Property& property : properties_) {
    JsonDocument& type = types.emplace_back();
    if (property.expression) {
      ARROW_ASSIGN_OR_RAISE(
          type, SchemaOfExpression(property.source, property.name.key().name, *source.schema));
    }
    values.push_back(type.get());
  }
  JsonEditor properties;
  Rebuild(*source.schema->Find("properties"), keys, values, properties);

  JsonEditor schema;
  schema.StartEmpty(*source.schema);
  for (const JsonValue& keyword : *source.schema) {
    const std::string_view name = keyword.key().name;
    const bool is_about_members = name != "type" && name != "definitions" && !name.starts_with('$');
    if (!drops_others_ || !is_about_members) schema.Keep(keyword);
  }
  const MemberName properties_name("properties");
  const MemberName required_name("required");
  schema.Set(properties_name, properties.object());
  JsonDocument required;
  if (const JsonValue* before = schema.object().Find("required", JsonKind::kArray)) {
    ARROW_ASSIGN_OR_RAISE(required, ParseJsonDocument(StillRequired(*before, removed)));
    schema.Set(required_name, *required);
  }
  ARROW_ASSIGN_OR_RAISE(shape.schema, ParseJsonDocument(CompactJson(schema.object())));
  return shape;
}

arrow::Result<const JsonValue*> RecordMap::Apply(const JsonValue& record, const Names& names,
                                                 const std::vector<MemberName>& keys,
                                                 MapScratch& scratch) const {
  Expression::Scope scope{record, {}, names.stream, names.source_stream};
  if (filter_) {
    const arrow::Result<bool> kept = filter_->Test(scope, scratch.workspace);
    if (!kept.ok()) return Failed("__filter__", kept.status());
    if (!*kept) return nullptr;
  }
  if (properties_.empty() && !drops_others_) return &record;
  scratch.results.clear();
  for (const Property& property : properties_) {
    const JsonValue*& value = scratch.results.emplace_back();
    if (!property.expression) continue;
    scope.property = property.name.key().name;
    const auto result = property.expression->Evaluate(scope, scratch.workspace);
    if (!result.ok()) return Failed(scope.property, result.status());
    value = *result;
  }
  Rebuild(record, keys, scratch.results, scratch.mapped);
  return &scratch.mapped.object();
}

void RecordMap::Rebuild(const JsonValue& original, const std::vector<MemberName>& keys,
                        std::vector<const JsonValue*>& values, JsonEditor& editor) const {
  editor.StartEmpty(original);
  const auto set = [&](size_t number) {
    if (const JsonValue* value = std::exchange(values[number], nullptr)) {
      editor.Append(properties_[number].name, *value);
    }
  };
  const auto carry_over = [&](const JsonValue& member) {
    const uint32_t number = property_index_.Find(member.key());
    number == KeyIndex::kAbsent ? editor.Keep(member) : set(number);
  };
  if (drops_others_) {
    for (const MemberName& key : keys) {
      const JsonValue* member = original.Find(key.key());
      if (member != nullptr && editor.object().Find(key.key()) == nullptr) carry_over(*member);
    }
  } else {
    for (const JsonValue& member : original) carry_over(member);
  }
  for (size_t number = 0; number < values.size(); ++number) set(number);
}

}  // namespace sakia
