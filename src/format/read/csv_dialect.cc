#include "format/read/csv_dialect.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include <arrow/csv/parser.h>

#include "format/json/parser.h"

namespace sakia {
namespace {

constexpr std::string_view kDelimiters = ",;\t|";
constexpr int kRowsLookedAt = 20;

struct Shape {
  int columns = 0;  ///< 0 if the rows differ.
  uint32_t bytes = 0;
};

/// Of the first `rows` rows.
Shape ShapeOf(std::string_view text, char delimiter, int rows) {
  arrow::csv::BlockParser parser(CsvDialect(delimiter), -1, -1, rows);
  uint32_t bytes = 0;
  if (!parser.Parse(text, &bytes).ok()) return {};
  return {std::max(parser.num_cols(), 0), bytes};
}

struct Row {
  size_t start = 0;
  int cells = 0;
  int filled = 0;
  bool starts_empty = false;
  /// A cell is a number, a date or a boolean, as names seldom are.
  bool has_value = false;
};

/// The first `count` rows that have any text, whatever their lengths.
std::vector<Row> FirstRows(std::string_view text, char delimiter, size_t count) {
  std::vector<Row> rows;
  for (size_t start = 0, seen = 0; rows.size() < count && seen < 2 * count; ++seen) {
    arrow::csv::BlockParser parser(CsvDialect(delimiter), -1, -1, 1);
    uint32_t bytes = 0;
    if (!parser.Parse(text.substr(start), &bytes).ok() || parser.num_rows() == 0) break;
    Row row{.start = start};
    std::ignore = parser.VisitLastRow([&](const uint8_t* data, uint32_t size, bool) {
      std::string_view cell(reinterpret_cast<const char*>(data), size);
      cell.remove_prefix(std::min(cell.find_first_not_of(" \t"), cell.size()));
      if (row.cells++ == 0) row.starts_empty = cell.empty();
      if (cell.empty()) return arrow::Status::OK();
      ++row.filled;
      row.has_value |=
          cell.find_first_of("0123456789") == 0 || KindOfBareToken(cell) != JsonKind::kString;
      return arrow::Status::OK();
    });
    if (row.filled > 0) rows.push_back(row);
    start += bytes;
  }
  return rows;
}

/// The rows from the first that is more than half as full as the fullest; none unless they make a
/// table of two columns or more.
std::span<const Row> TableIn(const std::vector<Row>& rows) {
  if (rows.empty()) return {};
  const int most = std::ranges::max(rows, {}, &Row::filled).filled;
  auto header = std::ranges::find_if(rows, [&](const Row& row) { return 2 * row.filled > most; });
  // pandas gives the index of a series no name.
  if (rows.front().cells == 2 && rows.front().starts_empty) header = rows.begin();
  const std::span table(header, rows.end());
  const auto fits = [&](const Row& row) { return row.cells > 1 && row.cells == header->cells; };
  return std::ranges::all_of(table, fits) ? table : std::span<const Row>();
}

/// The usual case, which is cheap to tell.
bool StartsWithFullHeader(std::string_view text, char delimiter) {
  if (ShapeOf(text, delimiter, kRowsLookedAt).columns < 2) return false;
  const std::vector<Row> first = FirstRows(text, delimiter, 1);
  return !first.empty() && first[0].start == 0 && 2 * first[0].filled > first[0].cells;
}

}  // namespace

arrow::csv::ParseOptions CsvDialect(char delimiter) {
  arrow::csv::ParseOptions options;
  options.delimiter = delimiter;
  options.newlines_in_values = true;
  return options;
}

size_t CsvRowBytes(std::string_view text, char delimiter, int rows) {
  return ShapeOf(text, delimiter, rows).bytes;
}

arrow::Result<char> FindCsvDelimiter(std::string_view text) {
  std::string in_header;
  std::string consistent;
  bool titled = false;
  for (const char delimiter : kDelimiters) {
    const Shape header = ShapeOf(text, delimiter, 1);
    if (header.columns > 1) in_header += delimiter;
    if (ShapeOf(text, delimiter, kRowsLookedAt).columns > 1) consistent += delimiter;
    titled |= ShapeOf(text.substr(header.bytes), delimiter, kRowsLookedAt).columns > 1;
  }
  if (consistent.size() == 1) return consistent.front();
  if (in_header.size() == 1) return in_header.front();
  if (!in_header.empty()) {
    return arrow::Status::Invalid("more than one delimiter fits the header; set format.delimiter");
  }
  if (!titled) return ',';
  return arrow::Status::Invalid(
      "the header has one field and the rows have more; set format.skipLines if it is a title, or "
      "else format.delimiter");
}

arrow::Result<size_t> CsvTitleBytes(std::string_view text, std::optional<char> delimiter) {
  const std::string candidates = delimiter ? std::string(1, *delimiter) : std::string(kDelimiters);
  if (std::ranges::any_of(candidates, [&](char one) { return StartsWithFullHeader(text, one); })) {
    return 0;
  }
  std::optional<size_t> header_start;
  bool is_unsure = false;
  for (const char candidate : candidates) {
    const std::vector<Row> rows = FirstRows(text, candidate, kRowsLookedAt);
    const std::span<const Row> table = TableIn(rows);
    if (table.empty() || table.front().start >= header_start.value_or(text.size())) continue;
    // Names above values show which row is the header.
    const bool is_sure = table.size() == rows.size() ||
                         (!table.front().has_value && std::ranges::any_of(table, &Row::has_value));
    // A spreadsheet pads its title, which would then pass for a header.
    if (!is_sure && rows.front().cells != table.front().cells) continue;
    header_start = table.front().start;
    is_unsure = !is_sure;
  }
  if (!is_unsure) return header_start.value_or(0);
  return arrow::Status::Invalid(
      "the first row names few of the columns; set format.skipLines to the count of lines above "
      "the header, which is 0 if this row is the header");
}

}  // namespace sakia
