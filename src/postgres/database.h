// One connection to a PostgreSQL database, and the transaction that loads and ledgers share.
#pragma once

#include <compare>
#include <memory>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include <arrow/result.h>
#include <arrow/status.h>

namespace sakia::postgres {

class Connection;

/// What is not given here comes from the `PG*` variables and files, as in libpq.
struct ConnectOptions {
  std::string dsn{};  ///< A URL or `key=value` pairs; may be empty.
  /// libpq's keywords (`host`, `dbname`, `password`, ...), taken as written. They beat `dsn`.
  std::vector<std::pair<std::string, std::string>> keywords{};
  /// A request, from any thread but not from a signal handler, ends the call in progress and all
  /// later ones with `StatusCode::Cancelled`. A COMMIT that was sent is waited for.
  std::stop_token stop{};
};

/// Both parts as the catalog spells them: case counts, and nothing is quoted.
struct TableName {
  std::string schema;
  std::string name;

  /// `schema.name`, for messages.
  std::string ToString() const { return schema + "." + name; }
  auto operator<=>(const TableName&) const = default;
};

/// Use it, and all that borrows it, from one thread at a time. No message holds a secret. A lost or
/// refused connection is `ErrorKind::kDisconnected`, and another fault that may pass `kTemporary`.
/// After any failure inside a transaction, only `Rollback` and the destructor are of use.
class Database {
 public:
  static arrow::Result<std::unique_ptr<Database>> Connect(const ConnectOptions& options);
  /// Rolls back what was not committed.
  ~Database();

  /// Equal for two connections to one database as one role, however each was addressed. Tables
  /// with equal identities should share one `Database`, and so one transaction.
  const std::string& identity() const { return identity_; }

  arrow::Result<bool> HasTable(const TableName& table);

  /// A connection runs any number of transactions, one after the other.
  arrow::Status Begin();

  /// Every writer must be finished. If the reply is lost, this connects again and asks the server
  /// what became of the transaction: OK means committed. Where that cannot be learnt, the error is
  /// `kTemporary` and says so; a ledger makes the next run right either way.
  arrow::Status Commit();

  /// Also discards unfinished writers, which must not be used again.
  arrow::Status Rollback();

  /// For this folder's own use.
  Connection& connection() { return *connection_; }

 private:
  Database(ConnectOptions options, std::unique_ptr<Connection> connection, std::string identity);

  ConnectOptions options_;
  std::unique_ptr<Connection> connection_;
  std::string identity_;
  std::string transaction_;  ///< The server's process and the time of the last `Begin`.
};

}  // namespace sakia::postgres
