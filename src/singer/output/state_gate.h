// Holds each STATE back until all the work that came before it is durable.
#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <set>
#include <string>

#include <arrow/status.h>

namespace sakia {

/// Safe on any thread. Of several states that are released together, only the newest is printed.
class StateGate {
 public:
  using Ticket = uint64_t;

  explicit StateGate(int output_fd) : output_fd_(output_fd) {}

  /// Announces work that every later state waits for.
  Ticket Open();
  arrow::Status Settle(Ticket ticket);

  arrow::Status Offer(std::string state);

 private:
  struct HeldState {
    Ticket after;  ///< It waits for the tickets below this one.
    std::string value;
  };

  arrow::Status PrintReleased();

  const int output_fd_;
  std::mutex mutex_;
  Ticket next_ticket_ = 0;
  std::set<Ticket> unsettled_;
  std::deque<HeldState> held_;
};

}  // namespace sakia
