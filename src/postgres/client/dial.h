// Settings to an open libpq connection.
#pragma once

#include <memory>

#include <arrow/result.h>
#include <libpq-fe.h>

#include "postgres/database.h"

namespace sakia::postgres {

/// A libpq object that `Free` releases.
template <typename T, auto Free>
struct Releaser {
  void operator()(T* object) const { Free(object); }
};
template <typename T, auto Free>
using Owned = std::unique_ptr<T, Releaser<T, Free>>;

using Handle = Owned<PGconn, PQfinish>;

arrow::Result<Handle> Dial(const ConnectOptions& options);

/// What every call returns after a stop request.
arrow::Status Cancelled();

/// libpq's last message, on one line.
std::string LastMessage(const PGconn* handle);

}  // namespace sakia::postgres
