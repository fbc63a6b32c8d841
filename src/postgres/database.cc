#include "postgres/database.h"

#include <chrono>
#include <format>
#include <utility>

#include "base/backoff.h"
#include "base/sleep.h"
#include "postgres/client/connection.h"
#include "postgres/table/catalog.h"
#include "sakia/error.h"

namespace sakia::postgres {
namespace {

/// Changes when the server restarts, recovers from a crash (which resets its statistics) or is
/// replaced by a standby. After any of those, a transaction's number may be given out again.
constexpr std::string_view kServerLife =
    "concat(extract(epoch FROM pg_postmaster_start_time()), ' ', "
    "extract(epoch FROM pg_stat_get_bgwriter_stat_reset_time()))";

/// `committed`, `aborted`, `in progress`, or empty if the server cannot tell.
arrow::Result<std::string> AskOutcome(Connection& connection, const Parameters& id_and_life) {
  // If the COMMIT never arrived, our old session is still waiting for it.
  ARROW_RETURN_NOT_OK(connection.Execute(
      std::format("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_xid = "
                  "$1::xid8::xid AND state = 'idle in transaction' AND {} = $2",
                  kServerLife),
      id_and_life));
  ARROW_ASSIGN_OR_RAISE(
      const Rows rows,
      connection.Query(
          std::format("SELECT CASE WHEN {} = $2 THEN pg_xact_status($1::xid8) END", kServerLife),
          id_and_life));
  return rows.Text(0, 0);
}

/// Replaces `connection` with one that works, if it can.
arrow::Status SettleLostCommit(const ConnectOptions& options, const Parameters& id_and_life,
                               std::unique_ptr<Connection>& connection) {
  constexpr int kAttempts = 9;
  Backoff backoff(std::chrono::milliseconds(50), std::chrono::seconds(10));
  for (int attempt = 1;; ++attempt) {
    if (auto fresh = Connection::Open(options); fresh.ok()) {
      connection = *std::move(fresh);
      const auto outcome = AskOutcome(*connection, id_and_life);
      if (outcome.ok() && *outcome == "committed") return arrow::Status::OK();
      if (outcome.ok() && *outcome == "aborted") {
        return Error(ErrorKind::kDisconnected,
                     "lost the connection to PostgreSQL during COMMIT; nothing was committed");
      }
      if (outcome.ok() && outcome->empty()) break;
    }
    if (attempt == kAttempts || !Sleep(backoff.Next(), options.stop)) break;
  }
  return Error(
      ErrorKind::kTemporary,
      "lost the connection to PostgreSQL during COMMIT, and cannot tell whether it "
      "committed; with a checkpoint it is safe to run again, else look at the table first");
}

}  // namespace

arrow::Result<std::unique_ptr<Database>> Database::Connect(const ConnectOptions& options) {
  ARROW_ASSIGN_OR_RAISE(auto connection, Connection::Open(options));
  ARROW_ASSIGN_OR_RAISE(
      const Rows rows,
      connection->Query("SELECT format('%s %I %I', extract(epoch FROM pg_postmaster_start_time()), "
                        "current_database(), current_user)"));
  return std::unique_ptr<Database>(new Database(options, std::move(connection), rows.Text(0, 0)));
}

Database::Database(ConnectOptions options, std::unique_ptr<Connection> connection,
                   std::string identity)
    : options_(std::move(options)),
      connection_(std::move(connection)),
      identity_(std::move(identity)) {}

Database::~Database() = default;

arrow::Result<bool> Database::HasTable(const TableName& table) {
  return TableExists(*connection_, table);
}

arrow::Status Database::Begin() {
  // Whatever the server's default: after a wait for a lock, we must see what its holder committed.
  ARROW_RETURN_NOT_OK(connection_->Execute("BEGIN ISOLATION LEVEL READ COMMITTED"));
  // If this machine vanishes, a server left to its defaults keeps our locks for two hours, and
  // every later run waits for them. The change ends with the transaction, so it is safe behind a
  // pooler.
  ARROW_ASSIGN_OR_RAISE(
      const Rows rows,
      connection_->Query(
          "SELECT concat(pg_backend_pid(), ' ', extract(epoch FROM now())), "
          "count(set_config(name, seconds, true)) FROM (VALUES ('tcp_keepalives_idle', '60'), "
          "('tcp_keepalives_interval', '10')) AS wanted (name, seconds) "
          "WHERE current_setting(name)::int > seconds::int"));
  transaction_ = rows.Text(0, 0);
  return arrow::Status::OK();
}

arrow::Status Database::Commit() {
  if (connection_->unfinished_writers > 0) {
    return arrow::Status::Invalid("cannot commit a load that was not finished");
  }
  // This also fails in a broken transaction, where COMMIT would roll back and report no error.
  ARROW_ASSIGN_OR_RAISE(const Rows rows, connection_->Query(std::format(
                                             "SELECT pg_current_xact_id(), {}", kServerLife)));
  arrow::Status status = connection_->ExecuteToTheEnd("COMMIT");
  const bool unanswered = connection_->is_lost() || KindOf(status) == ErrorKind::kDisconnected;
  if (status.ok() || status.IsCancelled() || !unanswered) return status;
  return SettleLostCommit(options_, {rows.Text(0, 0), rows.Text(0, 1)}, connection_);
}

arrow::Status Database::Rollback() {
  connection_->AbortCopy();
  connection_->unfinished_writers = 0;
  arrow::Status status =
      connection_->in_transaction() ? connection_->Execute("ROLLBACK") : arrow::Status::OK();
  if (!connection_->is_lost() || transaction_.empty()) return status;
  // The server may not have noticed the loss, and the next attempt would wait for our own locks.
  ARROW_ASSIGN_OR_RAISE(const auto fresh, Connection::Open(options_));
  return fresh->Execute(
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
      "WHERE concat(pid, ' ', extract(epoch FROM xact_start)) = $1",
      {std::exchange(transaction_, "")});
}

}  // namespace sakia::postgres
