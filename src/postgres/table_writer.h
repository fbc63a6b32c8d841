// Arrow record batches into one table, inside the transaction of a `Database`.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/result.h>
#include <arrow/status.h>
#include <arrow/type_fwd.h>

#include "postgres/database.h"

namespace sakia::postgres {

enum class WriteMode : uint8_t {
  kAppend,
  kUpsert,
  kOverwrite,  ///< DELETE, then COPY. Readers never wait; other overwrites do.
};

/// Which of an upsert's rows with equal keys came last. It decides where `order_by` does not.
enum class Arrival : uint8_t {
  kAsWritten,
  kLost,  ///< Without `order_by`, equal keys fail the load and name `orderBy`.
};

struct LoadOptions {
  TableName table;
  WriteMode mode = WriteMode::kAppend;
  /// Creates a missing table and its schema; for an upsert, with `keys` as the primary key.
  bool create = false;
  bool add_columns = false;
  /// For `kOverwrite`: drops the table and creates it again if its column names are not the rows'.
  bool recreate_if_columns_differ = false;

  // For `kUpsert`. All name columns of the rows, exactly or else ignoring case.
  std::vector<std::string> keys{};
  /// The greatest value wins, against the table's rows too. NULL is the least.
  std::string order_by{};
  Arrival arrival = Arrival::kAsWritten;
};

struct LoadCounts {
  int64_t rows = 0;         ///< Given to `Write`.
  int64_t rows_stored = 0;  ///< Inserted or updated: fewer, when an upsert merges rows.
  int64_t bytes_sent = 0;
};

/// Borrows its `Database`, and must be destroyed before it.
///
/// Several writers may be open in one transaction and be written to in turns, at the price of two
/// round trips a turn. Ledger calls may come in between too.
///
/// Export from DuckDB with `arrow_lossless_conversion` on, so that HUGEINT, UUID and JSON keep
/// their types. Extension types are understood whether or not they are registered with Arrow.
class TableWriter {
 public:
  /// Call it inside a transaction. Creates or alters the table as `options` allow, under a lock
  /// that lasts until the transaction ends, and checks all that needs no rows: the table, rights,
  /// column names, each pair of types, and an upsert's keys and unique index. For `kOverwrite` it
  /// deletes the old rows. `Open` then `Rollback` is a dry run.
  static arrow::Result<std::unique_ptr<TableWriter>> Open(Database& database,
                                                          const arrow::Schema& schema,
                                                          const LoadOptions& options);
  ~TableWriter();

  /// `batch` has the schema given to `Open`, any size, and is not kept. It is encoded on this
  /// thread while another sends, so the server's refusal of a row may come only from `Finish`.
  /// A value that does not fit is `ErrorKind::kInvalidRecord`, with table, column and value.
  arrow::Status Write(const arrow::RecordBatch& batch);

  /// Waits until the server has every row, and merges an upsert. Call it once, even with no rows.
  arrow::Result<LoadCounts> Finish();

  /// After a failure that one row caused: its index, from 0, among all rows given to `Write`.
  std::optional<int64_t> failed_row() const;

 private:
  class Impl;
  explicit TableWriter(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace sakia::postgres
