// The kinds of failure that callers branch on, carried inside an arrow::Status.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <arrow/status.h>

namespace sakia {

enum class ErrorKind : uint8_t {
  kOther,
  kConfig,              ///< A wrong flag or setting.
  kBadStreamMap,        ///< A wrong entry of `stream_maps`.
  kFailedExpression,    ///< An expression of a stream map failed on a record.
  kRecordBeforeSchema,  ///< A RECORD of a stream that has had no SCHEMA.
  kMissingKeyProperty,  ///< A record lacks one of its stream's key properties.
  kInvalidRecord,       ///< A record breaks its schema, or holds a value that cannot be stored.
  kNotFound,            ///< No such bucket or object.
  kTemporary,           ///< A passing fault; the same call may work later.
  kAlreadyExists,       ///< A write that must not replace an object found one.
  kInterrupted,         ///< Stopped by SIGINT.
  kTerminated,          ///< Stopped by SIGTERM.
  kDisconnected,  ///< A database is out of reach, and has kept nothing of the open transaction.
};

arrow::Status MakeError(ErrorKind kind, std::string message);

/// An error whose message is `parts`, streamed one after the other.
template <typename... Parts>
arrow::Status Error(ErrorKind kind, Parts&&... parts) {
  return MakeError(kind, arrow::Status::Invalid(std::forward<Parts>(parts)...).message());
}

ErrorKind KindOf(const arrow::Status& status);

/// Whether the fault lies outside the input and the settings, so that a later run may work.
inline bool MayPass(const arrow::Status& status) {
  return KindOf(status) == ErrorKind::kTemporary || KindOf(status) == ErrorKind::kDisconnected;
}

/// Puts "`context`: " before the message of a failed status, and keeps its kind.
arrow::Status InContext(std::string_view context, const arrow::Status& status);

/// The process exit status for `status`: 0, 1, 2 (configuration), 3 (refused to overwrite),
/// 75 (worth a retry), or 130 and 143 (stopped by a signal).
int ExitCode(const arrow::Status& status);

}  // namespace sakia
