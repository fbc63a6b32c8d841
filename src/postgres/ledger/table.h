// The ledger's own table: its definition, its format version, and who may create it.
#pragma once

#include <arrow/result.h>

#include "postgres/database.h"

namespace sakia::postgres {

/// Fails if a table of that name exists, but is not a ledger of the format that we write.
arrow::Result<bool> LedgerExists(Connection& connection, const TableName& table);

/// Call it inside a transaction. Does nothing if a racing run was first.
arrow::Status CreateLedger(Connection& connection, const TableName& table);

}  // namespace sakia::postgres
