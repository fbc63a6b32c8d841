// What the server knows of a table, and the lock under which tables are made and changed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "postgres/database.h"
#include "postgres/encode/column_type.h"

namespace sakia::postgres {

struct TableColumn {
  std::string name;
  std::string declared_type;  ///< As SQL spells it: `numeric(10,2)`, or a domain's name.
  ColumnType type;
  bool is_generated = false;
  /// NOT NULL, with no default and no trigger that could fill it.
  bool is_required = false;
};

struct Table {
  std::vector<TableColumn> columns;
  /// A view, or a table under row-level security, takes INSERT but not COPY.
  bool takes_copy = true;
  /// Whether this transaction created it.
  bool is_new = false;
};

arrow::Result<bool> TableExists(Connection& connection, const TableName& name);
arrow::Result<std::optional<Table>> ReadTable(Connection& connection, const TableName& name);

/// Waits for any migration of the table, if it exists, and keeps its columns as they are until the
/// transaction ends. Binary COPY would store a `bigint`'s bits in what became `double precision`.
arrow::Status HoldColumns(Connection& connection, const TableName& name);

/// Waits for other runs that create, alter or overwrite this table, which need not exist, and
/// keeps them waiting until the transaction ends. What was read before may have changed.
arrow::Status LockTableName(Connection& connection, const TableName& name);

/// Call it under `LockTableName`.
arrow::Status CreateSchemaIfMissing(Connection& connection, const std::string& schema);

}  // namespace sakia::postgres
