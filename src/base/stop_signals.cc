#include "base/stop_signals.h"

#include <atomic>
#include <csignal>

#include <semaphore.h>

#include "sakia/error.h"

namespace sakia {
namespace {

sem_t woken;
std::atomic<int> received = 0;

void Handle(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  action.sa_handler = handler;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

}  // namespace

StopSignals::StopSignals() {
  received = 0;
  sem_init(&woken, 0, 0);
  waiter_ = std::jthread([this] {
    while (sem_wait(&woken) != 0) {
    }
    if (received != 0) source_.request_stop();
  });
  std::signal(SIGPIPE, SIG_IGN);
  Handle([](int signal) {
    received = signal;
    sem_post(&woken);
  });
}

StopSignals::~StopSignals() {
  Handle(SIG_DFL);
  sem_post(&woken);
}

arrow::Status StopSignals::Explain(const arrow::Status& status) const {
  if (status.ok() || !source_.stop_requested()) return status;
  return Error(received == SIGINT ? ErrorKind::kInterrupted : ErrorKind::kTerminated,
               "run cancelled: ", status.message());
}

}  // namespace sakia
