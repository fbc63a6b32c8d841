#include "base/stop_signals.h"

#include <atomic>
#include <csignal>
#include <utility>

#include <semaphore.h>

#include "sakia/error.h"

namespace sakia {
namespace {

/// A handler may post to it, but may not run the callbacks of a stop source.
sem_t woken;
std::atomic<int> received = 0;
std::atomic<const std::function<void()>*> listener = nullptr;

ErrorKind KindOfStop() {
  return received == SIGINT ? ErrorKind::kInterrupted : ErrorKind::kTerminated;
}

}  // namespace

StopSignals::StopSignals(SignalOptions options) : at_once_(std::move(options.at_once)) {
  received = 0;
  if (at_once_) listener = &at_once_;
  sem_init(&woken, 0, 0);
  waiter_ = std::jthread([this] {
    while (sem_wait(&woken) != 0) continue;
    if (received != 0) source_.request_stop();
  });
  struct sigaction action{};
  action.sa_flags = static_cast<int>(SA_RESETHAND | (options.break_calls ? 0 : SA_RESTART));
  action.sa_handler = [](int signal) {
    received = signal;
    if (const auto* at_once = listener.load()) (*at_once)();
    sem_post(&woken);
  };
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  if (options.hangup && std::signal(SIGHUP, SIG_IGN) != SIG_IGN) {
    sigaction(SIGHUP, &action, nullptr);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

StopSignals::~StopSignals() {
  listener = nullptr;
  sem_post(&woken);
}

int StopSignals::Received() { return received; }

arrow::Status StopSignals::Check() {
  return received == 0 ? arrow::Status::OK() : Error(KindOfStop(), "stopped by a signal");
}

arrow::Status StopSignals::Explain(const arrow::Status& status) {
  if (status.ok() || received == 0) return status;
  return Error(KindOfStop(), "run cancelled: ", status.message());
}

}  // namespace sakia
