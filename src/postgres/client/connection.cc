#include "postgres/client/connection.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sakia/error.h"
#include "sakia/log.h"

namespace sakia::postgres {
namespace {

using namespace std::string_view_literals;

/// The signature, no flags and no extension; and a field count of -1.
constexpr std::string_view kCopyHeader = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0"sv;
constexpr std::string_view kCopyTrailer = "\377\377";
constexpr int kRowsPerPart = 4096;

int64_t ToInteger(std::string_view text) {
  int64_t value = 0;
  std::from_chars(text.begin(), text.end(), value);
  return value;
}

std::string FieldOf(const PGresult* result, int field) {
  const char* text = PQresultErrorField(result, field);
  return text ? text : "";
}

ErrorKind KindOfSqlstate(std::string_view sqlstate) {
  const auto is = [&](std::string_view prefix) { return sqlstate.starts_with(prefix); };
  // No connection; a deadlock; no resources; a lock time-out; a shutdown; a standby after failover.
  constexpr std::array kPassing = {"0800", "40", "53", "55P03", "57P", "25006"};
  if (std::ranges::any_of(kPassing, is)) return ErrorKind::kTemporary;
  // A bad value; a broken constraint.
  return is("22") || is("23") ? ErrorKind::kInvalidRecord : ErrorKind::kOther;
}

/// As a time-out of an idle transaction does, or a pooler that has lost its server.
bool EndsSession(const PGresult* result) {
  // Poolers send only the field that a server may translate.
  return std::ranges::any_of(std::array{PG_DIAG_SEVERITY_NONLOCALIZED, PG_DIAG_SEVERITY},
                             [&](int field) {
                               const std::string severity = FieldOf(result, field);
                               return severity == "FATAL" || severity == "PANIC";
                             });
}

void LogNotice(void* /*unused*/, const PGresult* notice) {
  const bool warning = FieldOf(notice, PG_DIAG_SEVERITY_NONLOCALIZED) == "WARNING";
  Log(warning ? LogLevel::kWarning : LogLevel::kDebug,
      "PostgreSQL: " + FieldOf(notice, PG_DIAG_MESSAGE_PRIMARY));
}

}  // namespace

int64_t Rows::Integer(int row, int column) const { return ToInteger(View(row, column)); }

int64_t Rows::affected() const { return ToInteger(PQcmdTuples(get())); }

arrow::Result<std::unique_ptr<Connection>> Connection::Open(const ConnectOptions& options) {
  ARROW_ASSIGN_OR_RAISE(Handle handle, Dial(options));
  return std::unique_ptr<Connection>(new Connection(std::move(handle), options.stop));
}

Connection::Connection(Handle handle, std::stop_token stop)
    : handle_(std::move(handle)),
      canceller_(PQcancelCreate(handle_.get())),
      socket_(fcntl(PQsocket(handle_.get()), F_DUPFD_CLOEXEC, 0)),
      stop_(std::move(stop)) {
  PQsetNoticeReceiver(handle_.get(), LogNotice, nullptr);
  WatchForStop();
}

Connection::~Connection() {
  on_stop_.reset();
  if (sent_.valid()) shutdown(socket_, SHUT_RDWR);
  AwaitSender();
  close(socket_);
}

void Connection::WatchForStop() {
  on_stop_.emplace(stop_, [this] {
    // The first wakes our own threads. The second wakes a server that is busy or waits for a lock,
    // which would otherwise keep the transaction open.
    shutdown(socket_, SHUT_RDWR);
    PQcancelBlocking(canceller_.get());
  });
}

arrow::Result<Rows> Connection::Query(const std::string& sql, const Parameters& parameters) {
  ARROW_RETURN_NOT_OK(Send(sql, parameters));
  return Receive();
}

arrow::Status Connection::Stream(const std::string& sql, const Parameters& parameters,
                                 const std::function<void(const Rows&)>& take) {
  ARROW_RETURN_NOT_OK(Send(sql, parameters));
  PQsetChunkedRowsMode(handle_.get(), kRowsPerPart);
  return Receive(take).status();
}

arrow::Status Connection::Parse(const std::string& sql) {
  ARROW_RETURN_NOT_OK(MakeReady(sql, {}));
  if (PQsendPrepare(handle_.get(), "", sql.c_str(), 0, nullptr) != 1) return Failure(nullptr);
  return Receive().status();
}

arrow::Status Connection::ExecuteToTheEnd(const std::string& sql) {
  on_stop_.reset();
  if (stop_.stop_requested()) return Cancelled();
  const std::stop_token stop = std::exchange(stop_, {});
  arrow::Status status = Execute(sql);
  stop_ = stop;
  WatchForStop();
  return status;
}

arrow::Status Connection::MakeReady(const std::string& sql, const Parameters& parameters) {
  ARROW_RETURN_NOT_OK(EndCopy());
  if (stop_.stop_requested()) return Cancelled();
  diagnosis_ = {};
  // libpq would take a NUL for the end of the text.
  const auto has_nul = [](const std::string& text) { return text.contains('\0'); };
  if (has_nul(sql) || std::ranges::any_of(parameters, has_nul)) {
    return arrow::Status::Invalid("PostgreSQL cannot hold a name with a NUL character");
  }
  return arrow::Status::OK();
}

arrow::Status Connection::Send(const std::string& sql, const Parameters& parameters) {
  ARROW_RETURN_NOT_OK(MakeReady(sql, parameters));
  std::vector<const char*> values(parameters.size());
  std::ranges::transform(parameters, values.begin(), &std::string::c_str);
  const int sent = PQsendQueryParams(handle_.get(), sql.c_str(), static_cast<int>(values.size()),
                                     nullptr, values.data(), nullptr, nullptr, 0);
  return sent == 1 ? arrow::Status::OK() : Failure(nullptr);
}

arrow::Result<Rows> Connection::Receive(const std::function<void(const Rows&)>& take) {
  Rows last(nullptr);
  arrow::Status status;
  while (PGresult* result = PQgetResult(handle_.get())) {
    last = Rows(result);
    const ExecStatusType kind = PQresultStatus(result);
    if (kind == PGRES_COPY_IN) break;
    if (kind == PGRES_TUPLES_CHUNK) take(last);
    if (kind == PGRES_FATAL_ERROR && status.ok()) status = Failure(result);
  }
  ARROW_RETURN_NOT_OK(status);
  return last;
}

arrow::Status Connection::Failure(const PGresult* result) {
  if (stop_.stop_requested()) return Cancelled();
  diagnosis_ = {FieldOf(result, PG_DIAG_SQLSTATE), FieldOf(result, PG_DIAG_CONTEXT)};
  if (diagnosis_.sqlstate.empty()) {
    return Error(ErrorKind::kDisconnected,
                 "lost the connection to PostgreSQL: ", LastMessage(handle_.get()));
  }
  const std::string detail = FieldOf(result, PG_DIAG_MESSAGE_DETAIL);
  return Error(EndsSession(result) ? ErrorKind::kDisconnected : KindOfSqlstate(diagnosis_.sqlstate),
               FieldOf(result, PG_DIAG_MESSAGE_PRIMARY), detail.empty() ? "" : ": ", detail);
}

arrow::Status Connection::BeginCopy(const std::string& sql, CopyOwner& owner) {
  ARROW_RETURN_NOT_OK(Execute(sql));
  if (!PutCopyData(kCopyHeader)) return Failure(nullptr);
  copy_owner_ = &owner;
  return arrow::Status::OK();
}

arrow::Status Connection::SendCopyRows(ByteBuffer& rows) {
  if (!AwaitSender()) return Failure(nullptr);
  std::swap(rows, in_flight_);
  rows.Truncate(0);
  sent_ = sender_.Submit([this] { return PutCopyData(in_flight_.view()); });
  return arrow::Status::OK();
}

arrow::Status Connection::EndCopy() {
  CopyOwner* const owner = std::exchange(copy_owner_, nullptr);
  if (!owner) return arrow::Status::OK();
  if (!AwaitSender() || !PutCopyData(kCopyTrailer) || PQputCopyEnd(handle_.get(), nullptr) != 1) {
    return owner->CopyEnded(Failure(nullptr));
  }
  return owner->CopyEnded(Receive().Map([](const Rows& rows) { return rows.affected(); }));
}

void Connection::AbortCopy() {
  if (std::exchange(copy_owner_, nullptr) == nullptr) return;
  AwaitSender();
  if (PQputCopyEnd(handle_.get(), "the load was abandoned") == 1) std::ignore = Receive();
}

bool Connection::PutCopyData(std::string_view bytes) {
  // The server holds each message whole, and takes none of 1 GiB.
  constexpr size_t kMaxMessageBytes = size_t{1} << 20;
  while (!bytes.empty()) {
    const size_t size = std::min(bytes.size(), kMaxMessageBytes);
    if (PQputCopyData(handle_.get(), &bytes.front(), static_cast<int>(size)) != 1) return false;
    bytes.remove_prefix(size);
  }
  return true;
}

bool Connection::AwaitSender() { return !sent_.valid() || sent_.get(); }

}  // namespace sakia::postgres
