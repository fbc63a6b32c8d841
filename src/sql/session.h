// An embedded DuckDB database: Arrow in, Arrow out.
#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/result.h>
#include <arrow/status.h>

#include "sql/table.h"

namespace sakia::sql {

struct SessionOptions {
  std::string path{};  ///< Of the database's file, which is created if missing; none if empty.
  /// What a query may hold before it spills to the temporary folder.
  int64_t memory_bytes = int64_t{256} << 20;
  bool integer_division = false;  ///< Whether `7/2` is 3.
  std::stop_token stop{};         ///< Interrupts the statement in progress.
};

/// Reads no file but its own, loads no extension, and works in UTC. Use it from one thread at a
/// time. A failure that a value caused is `ErrorKind::kInvalidRecord`; a file that another process
/// holds is `kTemporary`.
class Session {
 public:
  using Texts = std::vector<std::vector<std::string>>;

  static arrow::Result<std::unique_ptr<Session>> Open(const SessionOptions& options);
  ~Session();

  /// Makes `sakia_scan()` read `table`.
  void SetTable(Table table);

  /// Runs any number of statements.
  arrow::Status Execute(const std::string& statements);
  /// By the last statement that `Execute` ran.
  int64_t rows_changed() const;

  /// Checks one query without running it, and gives its column names, repeated ones included.
  arrow::Result<std::vector<std::string>> ColumnNames(const std::string& query);

  /// Runs one query as its rows are read. Destroy the reader before any other call.
  arrow::Result<Batches> Stream(const std::string& query);

  /// The rows of a query whose columns are all VARCHAR; NULL is empty.
  arrow::Result<Texts> Fetch(const std::string& query);

 private:
  class Impl;
  explicit Session(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

struct SqlColumn {
  std::string name;
  std::string type;  ///< As SQL spells it; `"NULL"` for a column that has none.
};

/// The columns of a table, a view or a table function. Reads no row.
arrow::Result<std::vector<SqlColumn>> ColumnsOf(Session& session, const std::string& relation);

/// `name` as an identifier.
std::string QuoteName(std::string_view name);
/// `text` as a string constant.
std::string QuoteText(std::string_view text);

/// DuckDB ignores the case of ASCII letters in names: two are the same if this makes them equal.
std::string FoldName(std::string_view name);

}  // namespace sakia::sql
