#include "singer/map/expression_type.h"

#include <array>
#include <string>
#include <utility>

#include "format/json/editor.h"
#include "format/json/spelling.h"
#include "singer/schema/rule.h"

namespace sakia {
namespace {

constexpr std::string_view kString = R"({"type":["string","null"]})";
constexpr std::string_view kDate = R"({"type":["string","null"],"format":"date"})";
constexpr std::string_view kDateTime = R"({"type":["string","null"],"format":"date-time"})";

constexpr auto kByStart = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"int(", R"({"type":["integer","null"]})"},
    {"float(", R"({"type":["number","null"]})"},
    {"bool(", R"({"type":["boolean","null"]})"},
    {"str(", kString},
    {"json.dumps(", kString},
    {"datetime.date(", kDate},
    {"datetime.date.", kDate},
});

/// Empty if the text does not tell.
std::string_view SchemaByText(std::string_view source) {
  for (const auto& [start, schema] : kByStart) {
    if (source.starts_with(start)) return schema;
  }
  if (source.ends_with(".date()")) return kDate;
  if (source.starts_with("datetime.datetime(") || source.starts_with("datetime.datetime.")) {
    return kDateTime;
  }
  return source.starts_with('\'') && source.ends_with('\'') ? kString : "";
}

arrow::Result<JsonDocument> AllowingNull(const JsonValue& schema) {
  const JsonValue* type = schema.Find("type");
  if (!type || schema.Find("enum") || schema.Find("const")) {
    return ParseJsonDocument(R"({"anyOf":[)" + CompactJson(schema) + R"(,{"type":"null"}]})");
  }
  std::string names = CompactJson(*type);
  if (type->is(JsonKind::kArray)) names = names.substr(1, names.size() - 2);
  if ((KindsNamedBy(*type) & SetOf(JsonKind::kNull)) == 0) {
    names += names.empty() ? R"("null")" : R"(,"null")";
  }
  ARROW_ASSIGN_OR_RAISE(const JsonDocument types, ParseJsonDocument('[' + names + ']'));
  const MemberName type_name("type");
  JsonEditor editor;
  editor.Start(schema);
  editor.Set(type_name, *types);
  return ParseJsonDocument(CompactJson(editor.object()));
}

}  // namespace

arrow::Result<JsonDocument> SchemaOfExpression(std::string_view source, std::string_view property,
                                               const JsonValue& stream_schema) {
  if (source == "record" || source == "_") return AllowingNull(stream_schema);
  if (const std::string_view told = SchemaByText(source); !told.empty()) {
    return ParseJsonDocument(told);
  }
  for (const std::string_view name : {property, source}) {
    if (const JsonValue* known = stream_schema.Find("properties")->Find(name)) {
      return AllowingNull(*known);
    }
  }
  return ParseJsonDocument(kString);
}

}  // namespace sakia
