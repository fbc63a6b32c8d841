// SIGINT and SIGTERM as a stop token.
#pragma once

#include <functional>
#include <stop_token>
#include <thread>

#include <arrow/status.h>

namespace sakia {

struct SignalOptions {
  /// SIGHUP stops too, unless it is ignored, as under nohup.
  bool hangup = false;
  /// A system call that a signal finds blocked fails with EINTR.
  bool break_calls = false;
  /// Runs in the handler, and so before the end of a pipe whose writer the same Ctrl-C killed.
  std::function<void()> at_once{};
};

/// The first signal requests a stop, and the same one again ends the process. Keep one at a time.
///
/// The handlers outlive it, so that a late signal cannot make finished work look failed. From its
/// start on, a closed pipe and a file size limit give a write error instead of a signal.
class StopSignals {
 public:
  explicit StopSignals(SignalOptions options = {});
  ~StopSignals();

  /// Is stopped shortly after a signal. Its callbacks run on an ordinary thread.
  std::stop_token token() const { return source_.get_token(); }

  // These are safe on any thread.

  /// The signal's number, or 0 until one comes.
  static int Received();
  /// OK until a signal comes.
  static arrow::Status Check();
  /// A failure after a signal becomes `kInterrupted` or `kTerminated`.
  static arrow::Status Explain(const arrow::Status& status);

 private:
  const std::function<void()> at_once_;
  std::stop_source source_;
  std::jthread waiter_;
};

}  // namespace sakia
