// One Parquet file, read by ranges.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "format/read/reader.h"

namespace parquet::arrow {
class FileReader;
}

namespace sakia {

class BlockFile;

/// Errors name the file.
class ParquetFile {
 public:
  /// A file up to this size takes one request.
  static constexpr int64_t kSmallBytes = 256 << 10;

  /// Reads the footer. Borrows `inputs`.
  static arrow::Result<std::unique_ptr<ParquetFile>> Open(Inputs& inputs, size_t input);
  ParquetFile(Inputs& inputs, size_t input);
  ~ParquetFile();

  size_t input() const { return input_; }
  const arrow::Schema& schema() const { return *schema_; }

  /// Chooses the columns to read, once. Those that the file lacks are null.
  arrow::Status Select(std::shared_ptr<arrow::Schema> wanted);
  arrow::Result<Piece> Next();

 private:
  arrow::Status ReadFooter();
  arrow::Status StartReading();
  arrow::Status ReadPiece(Piece& piece);
  template <typename Step>
  arrow::Status Named(const Step& step) const;

  Inputs& inputs_;
  const size_t input_;
  std::shared_ptr<BlockFile> blocks_;  ///< Null for a small file.
  std::unique_ptr<parquet::arrow::FileReader> reader_;
  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<arrow::Schema> wanted_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  int64_t max_piece_rows_ = 1;
  double bytes_per_row_ = 0;
};

}  // namespace sakia
