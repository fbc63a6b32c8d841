#include "format/read/json_records.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "format/json/spelling.h"

namespace sakia {
namespace {

bool IsSpace(char letter) {
  return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

/// Moves the lines of `text` that are whole into `chunk`.
void CutLines(ByteBuffer& text, Chunk& chunk) {
  const size_t whole = text.view().rfind('\n') + 1;
  if (whole == 0) return;
  chunk.text.Append(text.view().substr(whole));
  std::swap(chunk.text, text);
  chunk.text.Truncate(whole);
  chunk.text.Reserve(JsonParser::kPaddingBytes);
}

/// Whether the first line holds one object after another, as no JSON text does, with a carriage
/// return between them.
bool LinesEndInCr(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r";
  text = text.substr(0, text.find('\n'));
  const size_t end = text.find('\r', text.find('{'));
  const size_t next = text.find_first_not_of(kSpace, end);
  return next != std::string_view::npos && text[next] == '{' &&
         text[text.find_last_not_of(kSpace, end)] == '}';
}

class LineSplitter final : public Splitter {
 public:
  arrow::Status Add(std::string_view bytes) override {
    text_.Append(bytes);
    return arrow::Status::OK();
  }

  size_t size() const override { return text_.size(); }

  arrow::Status Cut(bool at_end, Chunk& chunk) override {
    if (line_ == 1 && !ends_in_cr_) ends_in_cr_ = LinesEndInCr(text_.view());
    for (size_t at = 0; ends_in_cr_ && at < text_.size(); ++at) {
      const std::string_view rest = text_.view().substr(at);
      if (rest.starts_with('\r') && !rest.starts_with("\r\n")) text_.data()[at] = '\n';
    }
    if (at_end) text_.Append('\n');
    CutLines(text_, chunk);
    chunk.first_line = line_;
    const std::string_view text = chunk.text.view();
    for (size_t at = 0; at < text.size(); at = text.find('\n', at) + 1) ++line_;
    return arrow::Status::OK();
  }

 private:
  ByteBuffer text_;
  int64_t line_ = 1;
  bool ends_in_cr_ = false;
};

/// Copies each record to a line of its own, so that a list of any length streams. It checks only
/// what lies between records; the parser checks the rest.
class JsonSplitter final : public Splitter {
 public:
  explicit JsonSplitter(bool pandas_json) : pandas_json_(pandas_json) {}

  arrow::Status Add(std::string_view bytes) override {
    while (!bytes.empty()) {
      if (in_record_) {
        bytes.remove_prefix(CopyRecord(bytes));
      } else if (IsSpace(bytes.front()) || TakePunctuation(bytes.front())) {
        line_ += bytes.front() == '\n' ? 1 : 0;
        bytes.remove_prefix(1);
      } else {
        ARROW_RETURN_NOT_OK(StartRecord(bytes.front()));
      }
    }
    return arrow::Status::OK();
  }

  size_t size() const override { return text_.size(); }

  arrow::Status Cut(bool at_end, Chunk& chunk) override {
    if (at_end) ARROW_RETURN_NOT_OK(Add(" "));
    if (at_end && (in_record_ || place_ != Place::kTop)) {
      return AtLine(line_, arrow::Status::Invalid("not valid JSON: it is cut short"));
    }
    CutLines(text_, chunk);
    chunk.lines = std::exchange(lines_, {});
    return arrow::Status::OK();
  }

 private:
  enum class Place : uint8_t { kTop, kListStart, kAfterItem, kAfterComma };

  bool TakePunctuation(char letter) {
    if (letter == '[' && place_ == Place::kTop) {
      place_ = Place::kListStart;
    } else if (letter == ',' && place_ == Place::kAfterItem) {
      place_ = Place::kAfterComma;
    } else if (letter == ']' && (place_ == Place::kListStart || place_ == Place::kAfterItem)) {
      place_ = Place::kTop;
    } else {
      return false;
    }
    return true;
  }

  /// What is no object is wrapped: in an object where it makes a row, else in a list.
  arrow::Status StartRecord(char letter) {
    if (place_ == Place::kAfterItem || letter == ',' || letter == ']' || letter == '}') {
      return AtLine(line_, arrow::Status::Invalid(
                               "not valid JSON: a comma or bracket is missing or misplaced"));
    }
    in_record_ = true;
    record_line_ = line_;
    record_end_ = "\n";
    if (letter != '{') {
      const bool is_row = pandas_json_ && place_ != Place::kTop;
      text_.Append(is_row ? R"({"0":)" : "[");
      record_end_ = is_row ? "}\n" : "]\n";
    }
    if (place_ != Place::kTop) place_ = Place::kAfterItem;
    return arrow::Status::OK();
  }

  /// Returns how many bytes belong to the record.
  size_t CopyRecord(std::string_view bytes) {
    char* const out = text_.Reserve(bytes.size());
    size_t count = 0;
    for (; in_record_ && count < bytes.size(); ++count) {
      const char letter = bytes[count];
      if (depth_ == 0 && !in_string_ &&
          (IsSpace(letter) || letter == ',' || letter == ']' || letter == '}')) {
        in_record_ = false;
        break;
      }
      line_ += letter == '\n' ? 1 : 0;
      // Like a line break, a tab is white space between tokens and an error inside a string.
      out[count] = letter == '\n' || letter == '\r' ? '\t' : letter;
      Follow(letter);
    }
    text_.Advance(count);
    if (!in_record_) {
      text_.Append(record_end_);
      lines_.push_back(record_line_);
    }
    return count;
  }

  void Follow(char letter) {
    if (in_string_) {
      in_string_ = escaped_ || letter != '"';
      escaped_ = !escaped_ && letter == '\\';
    } else if (letter == '"') {
      in_string_ = true;
    } else if (letter == '{' || letter == '[') {
      ++depth_;
    } else if (letter == '}' || letter == ']') {
      in_record_ = --depth_ > 0;
    }
  }

  const bool pandas_json_;
  ByteBuffer text_;
  std::vector<int64_t> lines_;
  int64_t line_ = 1;
  int64_t record_line_ = 1;
  int64_t depth_ = 0;
  std::string_view record_end_;
  Place place_ = Place::kTop;
  bool in_record_ = false;
  bool in_string_ = false;
  bool escaped_ = false;
};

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

arrow::Status VisitLine(std::string_view line, bool pandas_json, JsonParser& parser,
                        const RecordVisitor& visit) {
  const arrow::Result<const JsonValue*> parsed = parser.ParseInPlace(line);
  if (!parsed.ok() && !OpensADocument(line)) return parsed.status();
  const JsonValue* record = parsed.ValueOr(nullptr);
  if (!record || !record->is(JsonKind::kObject)) {
    if (record && pandas_json) return arrow::Status::OK();
    return arrow::Status::Invalid(
        "a record must be an object on one line; a file that is one list of objects, or an "
        "indented object, has format.type json");
  }
  if (pandas_json && FindNonFinite(*record)) return visit(WithNanAsNull(*record).front());
  return visit(*record);
}

}  // namespace

std::unique_ptr<Splitter> MakeLineSplitter() { return std::make_unique<LineSplitter>(); }

std::unique_ptr<Splitter> MakeJsonSplitter(bool pandas_json) {
  return std::make_unique<JsonSplitter>(pandas_json);
}

arrow::Status VisitJsonRecords(const Chunk& chunk, bool pandas_json, JsonParser& parser,
                               const RecordVisitor& visit) {
  std::string_view text = chunk.text.view();
  for (int64_t index = 0; !text.empty(); ++index) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(line.size() + 1);
    if (std::ranges::all_of(line, IsSpace)) continue;
    if (const arrow::Status status = VisitLine(line, pandas_json, parser, visit); !status.ok()) {
      return AtLine(chunk.lines.empty() ? chunk.first_line + index : chunk.lines[index], status);
    }
  }
  return arrow::Status::OK();
}

}  // namespace sakia
