// Typed rows (typed_rows.h) to Arrow columns.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include <arrow/type_fwd.h>

#include "format/rows/column.h"

namespace sakia {

/// The bytes that each row takes in Arrow, even if all its values are null.
int64_t ArrowBytesPerEmptyRow(const Column& layout);

/// Builds one record batch.
class ArrowBuilder {
 public:
  /// Borrows `layout`. All of the memory for `max_rows` empty rows is taken at once.
  /// `expected_bytes` is a guess at the size of all the rows.
  ArrowBuilder(const Column& layout, int64_t max_rows, size_t expected_bytes);
  ~ArrowBuilder();

  bool full() const { return rows_ == max_rows_; }

  /// Takes whole rows from the front of `rows`, until it is empty or the builder is full.
  void Append(std::string_view& rows);

  std::shared_ptr<arrow::RecordBatch> Finish(const Stamps& stamps);

 private:
  class ColumnData;

  /// Also stops once it has taken `enough_bytes`.
  void AppendRows(std::string_view& rows, size_t enough_bytes);

  std::unique_ptr<ColumnData> root_;
  const int64_t max_rows_;
  const size_t expected_bytes_;
  int64_t rows_ = 0;
  size_t bytes_ = 0;
  bool sampled_ = false;
};

}  // namespace sakia
