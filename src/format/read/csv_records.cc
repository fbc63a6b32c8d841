#include "format/read/csv_records.h"

#include <algorithm>
#include <format>
#include <set>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/csv/chunker.h>
#include <arrow/csv/parser.h>
#include <arrow/util/string.h>
#include <simdjson.h>

#include "format/json/parser.h"
#include "format/read/csv_dialect.h"

namespace sakia {
namespace {

/// The header and the delimiter are found in this much, however long the first rows are.
constexpr size_t kSampleBytes = 4 << 20;
constexpr int kRowsPerBlock = 1024;

std::string_view AsText(const uint8_t* data, uint32_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

int64_t LinesIn(std::string_view text) { return std::ranges::count(text, '\n'); }

size_t BlankLinesAt(std::string_view text) {
  return std::min(text.find_first_not_of("\r\n"), text.size());
}

/// Of a cell that follows a delimiter and a space, where Arrow takes quotes for text. Nothing if
/// it is empty.
std::optional<std::string_view> AfterSpace(std::string_view cell) {
  if (cell.starts_with(' ')) cell.remove_prefix(1);
  if (cell.empty()) return std::nullopt;
  const bool is_quoted = cell.starts_with('"') && cell.find('"', 1) == cell.size() - 1;
  return is_quoted ? cell.substr(1, cell.size() - 2) : cell;
}

class CsvSplitter final : public Splitter {
 public:
  explicit CsvSplitter(const CsvOptions& options) : options_(options) {}

  arrow::Status Add(std::string_view bytes) override {
    for (; line_ <= options_.skip_lines.value_or(0); ++line_) {
      const size_t end = bytes.find('\n');
      if (end == std::string_view::npos) return arrow::Status::OK();
      bytes.remove_prefix(end + 1);
    }
    text_.Append(bytes);
    return arrow::Status::OK();
  }

  size_t size() const override { return text_.size(); }

  arrow::Status Cut(bool at_end, Chunk& chunk) override {
    if (at_end) text_.Append('\n');
    ByteBuffer held = std::exchange(text_, {});
    std::string_view text = held.view();
    if (!header_) {
      if (const arrow::Status status = ReadHeader(text); !status.ok()) return AtLine(line_, status);
    }
    chunk.first_line = line_;
    if (header_) {
      std::shared_ptr<arrow::Buffer> whole;
      std::shared_ptr<arrow::Buffer> rest;
      ARROW_RETURN_NOT_OK(arrow::csv::MakeChunker(CsvDialect(header_->delimiter))
                              ->Process(std::make_shared<arrow::Buffer>(text), &whole, &rest));
      chunk.text.Append(Take(text, whole->size()));
      chunk.header = header_;
    }
    if (at_end && !text.empty()) {
      return AtLine(line_, arrow::Status::Invalid("a quote is not closed"));
    }
    if (text.size() == held.size()) {
      text_ = std::move(held);  // A long record is not copied each time that it has doubled.
    } else {
      text_.Append(text);
    }
    return arrow::Status::OK();
  }

 private:
  std::string_view Take(std::string_view& text, size_t bytes) {
    const std::string_view taken = text.substr(0, bytes);
    text.remove_prefix(taken.size());
    line_ += LinesIn(taken);
    return taken;
  }

  /// Leaves `header_` null if the header is not whole yet.
  arrow::Status ReadHeader(std::string_view& text) {
    Take(text, BlankLinesAt(text));
    if (text.find_first_of("\r\n") == std::string_view::npos) return arrow::Status::OK();
    // Excel's way to name the delimiter.
    if (text.starts_with("sep=") && text.find_first_of("\r\n") == 5) {
      options_.delimiter = options_.delimiter.value_or(text[4]);
      Take(text, 5 + BlankLinesAt(text.substr(5)));
    }
    if (!options_.skip_lines) {
      ARROW_ASSIGN_OR_RAISE(const size_t title,
                            CsvTitleBytes(text.substr(0, kSampleBytes), options_.delimiter));
      Take(text, title);
      Take(text, BlankLinesAt(text));
    }
    auto header = std::make_shared<CsvHeaderLine>();
    ARROW_ASSIGN_OR_RAISE(header->delimiter, options_.delimiter
                                                 ? *options_.delimiter
                                                 : FindCsvDelimiter(text.substr(0, kSampleBytes)));
    arrow::csv::BlockParser parser(CsvDialect(header->delimiter), -1, -1, 1);
    uint32_t bytes = 0;
    if (!parser.Parse(text, &bytes).ok() || parser.num_rows() == 0) return arrow::Status::OK();
    if (std::cmp_greater(parser.num_cols(), kMaxColumns)) {
      return arrow::Status::Invalid("the header has over ", kMaxColumns, " columns");
    }
    if (!simdjson::validate_utf8(text.substr(0, bytes))) {
      return arrow::Status::Invalid("the header is not UTF-8; save the file as UTF-8");
    }
    std::set<std::string> seen;
    ARROW_RETURN_NOT_OK(parser.VisitLastRow([&](const uint8_t* data, uint32_t size, bool quoted) {
      std::string_view cell = AsText(data, size);
      const bool spaced = !quoted && cell.starts_with(' ');
      if (!header->names.empty()) header->spaced &= spaced;
      if (spaced) cell = AfterSpace(cell).value_or("");
      std::string name = arrow::internal::TrimString(std::string(cell));
      header->unnamed.push_back(name.empty());
      if (name.empty()) name = std::format("column{}", header->names.size() + 1);
      header->names.push_back(name);
      return seen.insert(name).second ? arrow::Status::OK()
                                      : arrow::Status::Invalid("two columns are named ", name);
    }));
    Take(text, bytes);
    header_ = std::move(header);
    return arrow::Status::OK();
  }

  CsvOptions options_;
  ByteBuffer text_;
  int64_t line_ = 1;
  std::shared_ptr<const CsvHeaderLine> header_;
};

JsonKind KindOfCell(std::string_view cell) {
  const JsonKind kind = KindOfBareToken(cell);
  if (kind == JsonKind::kNull || kind == JsonKind::kNonFinite) return JsonKind::kString;
  // 12E3 is more likely a code than a number; programs write 1.2E4 or 12e+3.
  const bool is_code = kind == JsonKind::kReal && cell.find_first_of(".+-", 1) == std::string::npos;
  return is_code ? JsonKind::kString : kind;
}

/// Visits one block of parsed rows.
class BlockVisitor {
 public:
  explicit BlockVisitor(const CsvHeaderLine& header) : spaced_(header.spaced) {
    keys_.reserve(header.names.size());
    for (const std::string& name : header.names) keys_.push_back(JsonKey::Of(name));
  }

  /// On failure, `row()` is the row at fault.
  arrow::Status Visit(const arrow::csv::BlockParser& parser, const RecordVisitor& visit) {
    const size_t width = keys_.size();
    cells_.assign(width * parser.num_rows(), {});
    for (size_t column = 0; column < width; ++column) {
      size_t at = column;
      const auto take = [&](const uint8_t* data, uint32_t size, bool quoted) {
        if (size > 0 || quoted) cells_[at] = AsText(data, size);
        if (spaced_ && column > 0 && !quoted) cells_[at] = AfterSpace(AsText(data, size));
        at += width;
        return arrow::Status::OK();
      };
      ARROW_RETURN_NOT_OK(parser.VisitColumn(static_cast<int>(column), take));
    }
    for (row_ = 0; row_ < parser.num_rows(); ++row_) {
      ARROW_RETURN_NOT_OK(VisitRow(&cells_[row_ * width], visit));
    }
    return arrow::Status::OK();
  }

  int row() const { return row_; }

 private:
  arrow::Status VisitRow(const std::optional<std::string_view>* cells, const RecordVisitor& visit) {
    record_.assign(1, JsonValue::Scalar(JsonKind::kObject, ""));
    for (const JsonKey& key : keys_) {
      const std::optional<std::string_view>& cell = *cells++;
      if (!cell) continue;
      if (!simdjson::validate_utf8(*cell)) {
        return arrow::Status::Invalid("column '", key.name,
                                      "' is not UTF-8; save the file as UTF-8");
      }
      JsonValue& member = record_.emplace_back();
      member.kind = KindOfCell(*cell);
      member.raw_data = member.text_data = cell->data();
      member.raw_size = member.size = static_cast<uint32_t>(cell->size());
      member.span = 1;
      member.set_key(key);
    }
    record_.front().span = static_cast<uint32_t>(record_.size());
    record_.front().size = record_.front().span - 1;
    return record_.size() > 1 ? visit(record_.front()) : arrow::Status::OK();
  }

  const bool spaced_;
  std::vector<JsonKey> keys_;
  std::vector<std::optional<std::string_view>> cells_;
  std::vector<JsonValue> record_;
  int row_ = 0;
};

}  // namespace

std::unique_ptr<Splitter> MakeCsvSplitter(const CsvOptions& options) {
  return std::make_unique<CsvSplitter>(options);
}

arrow::Status VisitCsvRecords(const Chunk& chunk, const RecordVisitor& visit) {
  if (!chunk.header) return arrow::Status::OK();
  const auto at_line_of = [&](const char* row, const arrow::Status& status) {
    return AtLine(chunk.first_line + LinesIn({chunk.text.data(), row}), status);
  };
  arrow::Status uneven;
  arrow::csv::ParseOptions dialect = CsvDialect(chunk.header->delimiter);
  dialect.invalid_row_handler = [&](const arrow::csv::InvalidRow& row) {
    if (row.text.find_first_not_of(" \t") != std::string_view::npos) {
      uneven &= at_line_of(
          row.text.data(),
          arrow::Status::Invalid(
              "the row has ", row.actual_columns, " fields and the header has ",
              row.expected_columns,
              row.expected_columns == 1 ? "; if that is a title, set format.skipLines" : ""));
    }
    return arrow::csv::InvalidRowResult::Skip;
  };
  const auto width = static_cast<int>(chunk.header->names.size());
  BlockVisitor block(*chunk.header);
  for (std::string_view text = chunk.text.view(); !text.empty();) {
    arrow::csv::BlockParser parser(dialect, width, -1, kRowsPerBlock);
    uint32_t bytes = 0;
    ARROW_RETURN_NOT_OK(parser.ParseFinal(text, &bytes));
    ARROW_RETURN_NOT_OK(uneven);
    if (const arrow::Status status = block.Visit(parser, visit); !status.ok()) {
      if (block.row() > 0) {
        text.remove_prefix(CsvRowBytes(text, dialect.delimiter, block.row()));
      }
      return at_line_of(text.data() + BlankLinesAt(text), status);
    }
    text.remove_prefix(bytes);
  }
  return arrow::Status::OK();
}

}  // namespace sakia
