// Statements and COPY over libpq, with its errors as statuses.
#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/result.h>

#include "base/byte_buffer.h"
#include "base/worker_pool.h"
#include "postgres/client/dial.h"

namespace sakia::postgres {

/// A result, in text form. NULL reads as the empty text.
class Rows {
 public:
  explicit Rows(PGresult* result) : result_(result) {}

  int size() const { return PQntuples(get()); }
  bool empty() const { return size() == 0; }
  std::string_view View(int row, int column) const {
    return {PQgetvalue(get(), row, column), static_cast<size_t>(PQgetlength(get(), row, column))};
  }
  std::string Text(int row, int column) const { return std::string(View(row, column)); }
  bool Flag(int row, int column) const { return View(row, column) == "t"; }
  int64_t Integer(int row, int column) const;
  /// The rows that the statement wrote.
  int64_t affected() const;

  PGresult* get() const { return result_.get(); }

 private:
  Owned<PGresult, PQclear> result_;
};

using Parameters = std::vector<std::string>;

/// What the server said of the last failure, beside its message.
struct Diagnosis {
  std::string sqlstate;
  std::string context;
};

/// Whoever has a COPY open. Any other use of the connection ends that COPY first.
class CopyOwner {
 public:
  virtual ~CopyOwner() = default;
  /// Hears how its COPY ended, and returns the status to report.
  virtual arrow::Status CopyEnded(const arrow::Result<int64_t>& rows) = 0;
};

class Connection {
 public:
  static arrow::Result<std::unique_ptr<Connection>> Open(const ConnectOptions& options);
  ~Connection();

  /// Runs one statement.
  arrow::Result<Rows> Query(const std::string& sql, const Parameters& parameters = {});
  arrow::Status Execute(const std::string& sql, const Parameters& parameters = {}) {
    return Query(sql, parameters).status();
  }
  /// Hands the result to `take` in parts, so that it is never in memory whole.
  arrow::Status Stream(const std::string& sql, const Parameters& parameters,
                       const std::function<void(const Rows&)>& take);
  /// Has the server parse a statement, and not run it.
  arrow::Status Parse(const std::string& sql);
  /// Runs a statement whose outcome must be learnt: once it is sent, a stop request waits for it.
  arrow::Status ExecuteToTheEnd(const std::string& sql);

  /// `sql` is a binary `COPY ... FROM STDIN`.
  arrow::Status BeginCopy(const std::string& sql, CopyOwner& owner);
  /// Starts to send `rows`, which are whole, on another thread, and leaves the buffer empty.
  arrow::Status SendCopyRows(ByteBuffer& rows);
  /// These two do nothing if no COPY is open. Aborting fails the transaction.
  arrow::Status EndCopy();
  void AbortCopy();
  const CopyOwner* copy_owner() const { return copy_owner_; }

  bool in_transaction() const {
    return copy_owner_ != nullptr || PQtransactionStatus(handle_.get()) != PQTRANS_IDLE;
  }
  /// Not while a COPY is open.
  bool is_lost() const { return PQstatus(handle_.get()) == CONNECTION_BAD; }
  const Diagnosis& diagnosis() const { return diagnosis_; }

  /// Writers of this transaction that may still hold rows back.
  int unfinished_writers = 0;

 private:
  Connection(Handle handle, std::stop_token stop);

  void WatchForStop();
  /// Ends any COPY, and checks that a statement can be sent.
  arrow::Status MakeReady(const std::string& sql, const Parameters& parameters);
  arrow::Status Send(const std::string& sql, const Parameters& parameters);
  /// Reads up to the statement's last result, or to the start of its COPY.
  arrow::Result<Rows> Receive(const std::function<void(const Rows&)>& take = {});
  bool PutCopyData(std::string_view bytes);
  /// Whether all that was given to the sending thread has left.
  bool AwaitSender();
  arrow::Status Failure(const PGresult* result);

  Handle handle_;
  Owned<PGcancelConn, PQcancelFinish> canceller_;
  /// Our own descriptor of libpq's socket, which libpq may close at any time.
  int socket_;
  std::stop_token stop_;
  std::optional<std::stop_callback<std::function<void()>>> on_stop_;
  Diagnosis diagnosis_;

  CopyOwner* copy_owner_ = nullptr;
  ByteBuffer in_flight_;
  std::future<bool> sent_;
  WorkerPool sender_{1};
};

}  // namespace sakia::postgres
