// DuckDB hands an interval's time to Arrow as 64 bits of nanoseconds, and lets a longer one wrap.
#pragma once

#include <arrow/status.h>
#include <arrow/type_fwd.h>
#include <duckdb.h>

namespace sakia::sql {

/// Fails if `chunk`, a result whose columns are `schema`, holds such an interval at any depth.
arrow::Status CheckNoLongInterval(duckdb_data_chunk chunk, const arrow::Schema& schema);

}  // namespace sakia::sql
