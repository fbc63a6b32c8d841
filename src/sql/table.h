// Arrow rows that SQL can read.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

namespace sakia::sql {

using Batches = std::shared_ptr<arrow::RecordBatchReader>;

struct Table {
  std::shared_ptr<arrow::Schema> schema;
  /// Starts a pass over all rows, with only these columns of `schema`, in this order. A query may
  /// make several passes at once, on any threads.
  std::function<arrow::Result<Batches>(const std::vector<int>& columns)> scan;
};

}  // namespace sakia::sql
