// The columns of the rows to load, and the part that each plays.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "format/values/source.h"
#include "postgres/table_writer.h"

namespace sakia::postgres {

struct InputColumn {
  int field = 0;  ///< Its place in the batches.
  values::Source source;
  std::string arrow_type;  ///< For messages.
  bool is_key = false;
};

struct Input {
  /// Checks all that needs no server.
  static arrow::Result<Input> Make(const arrow::Schema& schema, const LoadOptions& options);

  /// In the order of the batches. `keys` and `order_by` are indexes into it.
  std::vector<InputColumn> columns;
  std::vector<size_t> keys;
  std::optional<size_t> order_by;
};

}  // namespace sakia::postgres
