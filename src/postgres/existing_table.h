// What a load needs of its table before, or without, any rows.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include <arrow/result.h>

#include "postgres/database.h"

namespace sakia::postgres {

/// Whether a column keeps a value as it was spelled.
enum class Keeps : uint8_t { kValue, kText, kJson };

/// Matches names as a load does. `kValue` for a column or a table that does not exist. The function
/// is safe on any thread.
arrow::Result<std::function<Keeps(std::string_view column)>> ReadWhatColumnsKeep(
    Database& database, const TableName& table);

/// An overwrite that has no rows, and so no columns. Call it inside a transaction.
arrow::Status DeleteAllRows(Database& database, const TableName& table);

}  // namespace sakia::postgres
