// Rows to JSON, JSONL, CSV and Parquet files.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <arrow/io/type_fwd.h>
#include <arrow/result.h>
#include <arrow/type_fwd.h>

namespace sakia {

/// How rows are handed over.
enum class RowForm : uint8_t {
  kJsonLines,  ///< Text: one JSON object and a line feed per row.
  kCsv,        ///< Text: RFC 4180 rows that end in a line feed.
  kArrow,
};

/// What becomes of a date or time that cannot be read.
enum class DatetimeErrorTreatment : uint8_t { kError, kNull, kMax };

/// Rows that are read once, piece by piece, through the call that suits their form.
class Rows {
 public:
  virtual ~Rows() = default;

  virtual RowForm form() const = 0;
  /// The line of column names, with its line feed; empty unless the form is `kCsv`.
  virtual std::string_view csv_header() const = 0;

  /// Some whole rows, which the caller may change in place; null at the end.
  virtual arrow::Result<std::shared_ptr<arrow::Buffer>> NextText() = 0;
  /// Some rows, always of one schema; null at the end.
  virtual arrow::Result<std::shared_ptr<arrow::RecordBatch>> NextArrow() = 0;
};

enum class Format : uint8_t { kJson, kJsonLines, kCsv, kParquet };
enum class Codec : uint8_t { kNone, kGzip, kZstd, kSnappy };

struct FormatOptions {
  Format format = Format::kJsonLines;
  /// Wraps a text file, as one gzip member or zstd frame; compresses Parquet's pages.
  Codec codec = Codec::kNone;
  /// 1 to 9 for gzip and 1 to 19 for zstd; other codecs ignore it. The default is 1, except for
  /// zstd in Parquet, where it is quicker than 1 and up to an eighth larger.
  std::optional<int> level{};

  /// Refuses a codec that the format cannot take, or a level that the codec lacks.
  arrow::Status Check() const;

  RowForm row_form() const;
  /// Such as `.jsonl.gz`.
  std::string extension() const;
  /// What the codec adds to the extension: `.gz`, `.zst` or nothing.
  std::string_view codec_extension() const;
  std::string_view content_type() const;
};

/// Writes one file. Use it from one thread at a time, and not after a failure.
class FormatWriter {
 public:
  static arrow::Result<std::unique_ptr<FormatWriter>> Make(
      const FormatOptions& options, std::shared_ptr<arrow::io::OutputStream> output);

  virtual ~FormatWriter() = default;

  /// Appends all of `rows`, which are in `FormatOptions::row_form()`. Fails if they have other
  /// columns than the rows before them.
  virtual arrow::Status Write(Rows& rows) = 0;

  /// Ends the file, after at least one `Write`. The caller closes the output.
  virtual arrow::Status Finish() = 0;
};

}  // namespace sakia
