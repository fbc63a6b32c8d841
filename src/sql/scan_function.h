// The table function through which DuckDB reads a `Table`. DuckDB's own `duckdb_arrow_scan`
// ignores the projections that are pushed into it, and shares one cursor among all passes.
#pragma once

#include <mutex>

#include "sql/duck.h"
#include "sql/table.h"

namespace sakia::sql {

/// Must outlive the queries of the database that it is registered with.
class ScanFunction {
 public:
  /// Defines `sakia_scan()`. Borrows `connection`, on which no query may run.
  arrow::Status Register(duckdb_connection connection);

  void set_table(Table table) { table_ = std::move(table); }

  /// Why a pass failed, with the kind that DuckDB's own message has lost; and forgets it.
  arrow::Status TakeFailure();

 private:
  class Cursor;

  arrow::Status Bind(duckdb_bind_info info) const;
  arrow::Status Start(duckdb_init_info info) const;

  template <typename Info, typename Step>
  void Attempt(Info info, void (*set_error)(Info, const char*), const Step& step);

  duckdb_connection connection_ = nullptr;
  Table table_;
  std::mutex mutex_;
  arrow::Status failure_;
};

}  // namespace sakia::sql
