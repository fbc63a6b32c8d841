// Where a CSV file's header is, and what parts its fields.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include <arrow/csv/options.h>
#include <arrow/result.h>

namespace sakia {

arrow::csv::ParseOptions CsvDialect(char delimiter);

/// How much of `text` its first `rows` rows take; 0 if their lengths differ.
size_t CsvRowBytes(std::string_view text, char delimiter, int rows);

/// The one delimiter that cuts the header and the first rows alike.
arrow::Result<char> FindCsvDelimiter(std::string_view text);

/// How much of `text` is a title or empty rows above the header. It fails where the first row may
/// as well be a header that lacks most of its names.
arrow::Result<size_t> CsvTitleBytes(std::string_view text, std::optional<char> delimiter);

}  // namespace sakia
