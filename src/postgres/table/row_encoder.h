// The rows of a batch to the tuples of binary COPY.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "postgres/encode/encoder.h"
#include "postgres/table/catalog.h"
#include "postgres/table/input.h"

namespace sakia::postgres {

/// One field of each tuple.
struct Field {
  InputColumn* input = nullptr;
  TableColumn column;
  /// Whether it is sent as `encoder.type`, text or an array of text, for the server to cast.
  bool needs_cast = false;
  Encoder encoder;

  /// `column "price" (numeric(10,2), from double)`, for messages.
  std::string Describe() const;
};

class RowEncoder {
 public:
  /// Borrows `input`, whose columns are those of `table`. Fails if no value of a column could fit.
  static arrow::Result<RowEncoder> Make(Input& input, const Table& table);

  const std::vector<Field>& fields() const { return fields_; }

  /// Borrows `batch` until the next call.
  void Bind(const arrow::RecordBatch& batch);

  /// Appends the rows from `row` on, and moves `row` past them, until the batch ends or `out` has
  /// `max_bytes`. After a failure, `row` is the one that does not fit.
  arrow::Status Append(int64_t& row, size_t max_bytes, ByteBuffer& out);

 private:
  std::vector<Field> fields_;
  int64_t rows_ = 0;
};

}  // namespace sakia::postgres
