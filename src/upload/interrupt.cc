#include "upload/interrupt.h"

#include <atomic>
#include <csignal>

#include <semaphore.h>

#include "sakia/error.h"

namespace sakia {
namespace {

std::atomic<int> received_signal = 0;
/// A handler may post to it, but may not run the callbacks of a stop source.
sem_t wake;

}  // namespace

Interrupt::Interrupt() {
  sem_init(&wake, 0, 0);
  struct sigaction action{};
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  action.sa_handler = [](int signal) {
    received_signal = signal;
    sem_post(&wake);
  };
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // Under nohup it stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  watcher_ = std::jthread([this] {
    while (sem_wait(&wake) != 0) continue;
    stop_.request_stop();
  });
}

Interrupt::~Interrupt() { sem_post(&wake); }

int Interrupt::Signal() { return received_signal; }

arrow::Status Interrupt::Check() {
  if (Signal() == 0) return arrow::Status::OK();
  return Error(Signal() == SIGINT ? ErrorKind::kInterrupted : ErrorKind::kTerminated,
               "stopped by a signal");
}

}  // namespace sakia
