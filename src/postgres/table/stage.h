// A temporary table, for rows that COPY cannot put straight into theirs: those of an upsert, those
// that need the server's cast, and those for a view or under row-level security.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "postgres/table/row_encoder.h"

namespace sakia::postgres {

/// Borrows all that it is given.
class Stage {
 public:
  Stage(Connection& connection, const LoadOptions& options, const Input& input,
        const std::vector<Field>& fields);

  /// Also has the server plan the merge, which checks rights and finds the unique index.
  arrow::Status Create();

  const TableName& table() const { return table_; }
  static std::string ColumnName(size_t field);

  /// Moves the rows into their table, counts those written, and drops the stage. Sets `failed_row`
  /// if it knows which row caused a failure.
  arrow::Result<int64_t> Merge(std::optional<int64_t>& failed_row);

 private:
  bool is_upsert() const { return options_.mode == WriteMode::kUpsert; }
  /// The field's value in the column's type.
  std::string Value(size_t field) const;
  std::string KeyValues() const;
  std::string KeyNames() const;
  std::string MergeSql() const;
  std::string ConflictAction() const;
  arrow::Status CheckKeysAreDistinct(std::optional<int64_t>& failed_row);

  Connection& connection_;
  const LoadOptions& options_;
  const Input& input_;
  const std::vector<Field>& fields_;
  TableName table_;
  std::vector<std::string> domains_;
};

}  // namespace sakia::postgres
