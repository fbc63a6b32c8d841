// Parquet, NDJSON, JSON and CSV files, as one table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "base/ahead.h"
#include "format/rows/column.h"
#include "sakia/format.h"

namespace sakia {

/// The files to read, by number. Safe on any thread.
class Inputs {
 public:
  virtual ~Inputs() = default;

  /// For messages.
  virtual std::string Name(size_t input) const = 0;
  virtual int64_t Size(size_t input) const = 0;
  /// The range lies within the file. An error names the file.
  virtual arrow::Result<std::shared_ptr<arrow::Buffer>> Read(size_t input, int64_t offset,
                                                             int64_t length) = 0;
  /// How many reads are worth having under way at once, as far as is known by now.
  virtual size_t ReadsAtOnce() const { return kMinFetches; }
};

/// What a column is read for, which decides its type where the file does not.
enum class Purpose : uint8_t {
  kUnused,
  kComputed,  ///< Its narrowest exact type; Arrow's null type if it has no value.
  kTyped,     ///< The same, but text if it has no value.
  kText,      ///< Text, with the file's own spelling.
  kJson,      ///< JSON with the file's own spelling, unless all values are strings.
  kFlat,      ///< As `kJson` where values are nested or of mixed kinds; else as `kTyped`.
};

struct CsvOptions {
  std::optional<char> delimiter{};      ///< Found for each file, if not given.
  std::optional<int64_t> skip_lines{};  ///< Before the header. Found for each file, too.
};

struct ReadOptions {
  Format format = Format::kJsonLines;
  CsvOptions csv{};
  /// For `Format::kJson`: `NaN` is null, a list's item that is no object is the column `0`, and a
  /// lone scalar is no row.
  bool pandas_json = false;
  /// These exist whether or not a file has them, and each value must fit exactly.
  std::vector<Column> declared{};
  /// Called on any thread.
  std::function<Purpose(std::string_view column)> purpose = [](std::string_view) {
    return Purpose::kTyped;
  };
};

/// Some rows, and where they are from.
struct Piece {
  struct Origin {
    size_t input;
    int64_t rows;
  };

  std::shared_ptr<arrow::RecordBatch> batch;  ///< Null at the end.
  std::vector<Origin> origins;
  int64_t stored_bytes = 0;  ///< About how much of the files these rows took.
};

/// One pass over some files, in their order. It fetches and decodes ahead, in bounded memory.
class Scan {
 public:
  virtual ~Scan() = default;
  virtual arrow::Result<Piece> Next() = 0;
};

/// Columns join by name, with nulls where a file lacks one. Text may be gzip or zstd.
///
/// The schema may come from the start of the input only. A scan then checks all that it reads, and
/// fails at the first file or value that would change the schema; survey everything and start over.
class Reader {
 public:
  enum class Extent : uint8_t { kStart, kAll };

  /// Borrows `inputs`.
  static std::unique_ptr<Reader> Make(Inputs& inputs, ReadOptions options);
  virtual ~Reader() = default;

  /// Finds the schema anew, and says whether that took in all of `inputs`. No scan may be open.
  virtual arrow::Result<bool> Survey(const std::vector<size_t>& inputs, Extent extent) = 0;
  virtual std::shared_ptr<arrow::Schema> schema() const = 0;

  /// `columns` index the schema. Safe on any thread. The scan borrows this reader.
  virtual std::unique_ptr<Scan> Open(std::vector<size_t> inputs,
                                     const std::vector<int>& columns) const = 0;
};

/// As `Column::ArrowType`, but that JSON has Arrow's extension type.
std::shared_ptr<arrow::DataType> MarkedType(const Column& column);

}  // namespace sakia
