// Makes a table ready for a load: creates, widens or empties it, and matches its columns.
#pragma once

#include <arrow/result.h>

#include "postgres/table/catalog.h"
#include "postgres/table/input.h"

namespace sakia::postgres {

/// Returns the table with one column for each of `input.columns`, in their order.
arrow::Result<Table> PrepareTable(Connection& connection, const Input& input,
                                  const LoadOptions& options);

}  // namespace sakia::postgres
