#include "format/read/json_records.h"

#include <string_view>
#include <vector>

#include "format/json/spelling.h"

namespace sakia {
namespace {

std::vector<JsonValue> WithNanAsNull(const JsonValue& record) {
  std::vector<JsonValue> values(&record, &record + record.span);
  for (JsonValue& value : values) {
    if (value.raw() != "NaN") continue;
    value.kind = JsonKind::kNull;
    value.raw_data = "null";
    value.raw_size = 4;
  }
  return values;
}

/// As the first line of a JSON file does that spreads over many.
bool OpensADocument(std::string_view line) {
  const size_t last = line.find_last_not_of(" \t\r");
  return line[last] == '[' || line[last] == '{' || (line.starts_with('[') && line[last] == ',');
}

arrow::Status VisitLine(std::string_view line, const ReadOptions& options, JsonParser& parser,
                        const RecordVisitor& visit) {
  const bool is_ndjson = options.format == Format::kJsonLines;
  const arrow::Result<const JsonValue*> parsed = parser.ParseLine(line);
  if (!parsed.ok() && !(is_ndjson && OpensADocument(line))) return parsed.status();
  const JsonValue* record = parsed.ValueOr(nullptr);
  if (!record || !record->is(JsonKind::kObject)) {
    if (record && options.pandas_json) return arrow::Status::OK();
    return arrow::Status::Invalid(
        "a record must be an object",
        is_ndjson ? " on one line; a file that is one list of objects, or an indented object, has "
                    "format.type json"
                  : ", alone or in a list");
  }
  if (options.pandas_json && FindNonFinite(*record)) return visit(WithNanAsNull(*record).front());
  return visit(*record);
}

}  // namespace

arrow::Status VisitJsonRecords(const Chunk& chunk, const ReadOptions& options, JsonParser& parser,
                               const RecordVisitor& visit) {
  std::string_view text = chunk.text.view();
  parser.StartLines(text);
  for (int64_t index = 0; !text.empty(); ++index) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(line.size() + 1);
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
    if (const arrow::Status status = VisitLine(line, options, parser, visit); !status.ok()) {
      return AtLine(chunk.lines.empty() ? chunk.first_line + index : chunk.lines[index], status);
    }
  }
  return arrow::Status::OK();
}

}  // namespace sakia
