// Turns SIGINT, SIGTERM and SIGHUP into errors, so that uploads are aborted before the exit.
#pragma once

#include <stop_token>
#include <thread>

#include <arrow/status.h>

namespace sakia {

/// Listens while it lives; keep one at a time. The same signal again ends the process. A blocked
/// system call of the main thread fails with EINTR, and a closed pipe gives EPIPE.
class Interrupt {
 public:
  Interrupt();
  ~Interrupt();

  /// OK until a signal comes. Safe on any thread.
  static arrow::Status Check();
  /// 0 until a signal comes.
  static int Signal();

  /// Is stopped shortly after a signal.
  std::stop_token token() const { return stop_.get_token(); }

 private:
  std::stop_source stop_;
  std::jthread watcher_;
};

}  // namespace sakia
