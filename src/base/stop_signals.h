// SIGINT and SIGTERM as a stop token.
#pragma once

#include <stop_token>
#include <thread>

#include <arrow/status.h>

namespace sakia {

/// While it lives, the first signal requests a stop, and the same one again ends the process. A
/// closed pipe gives a write error instead of SIGPIPE. Keep one at a time.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();

  /// Its callbacks run on an ordinary thread, not in the signal handler.
  std::stop_token token() const { return source_.get_token(); }

  /// A failure after a signal becomes `kInterrupted` or `kTerminated`.
  arrow::Status Explain(const arrow::Status& status) const;

 private:
  std::stop_source source_;
  std::jthread waiter_;
};

}  // namespace sakia
