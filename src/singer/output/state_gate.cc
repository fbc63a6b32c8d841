#include "singer/output/state_gate.h"

#include <utility>

#include <arrow/util/io_util.h>

#include "sakia/error.h"

namespace sakia {

StateGate::Ticket StateGate::Open() {
  std::scoped_lock lock(mutex_);
  unsettled_.insert(next_ticket_);
  return next_ticket_++;
}

arrow::Status StateGate::Settle(Ticket ticket) {
  std::scoped_lock lock(mutex_);
  unsettled_.erase(ticket);
  return PrintReleased();
}

arrow::Status StateGate::Offer(std::string state) {
  std::scoped_lock lock(mutex_);
  if (!held_.empty() && held_.back().after == next_ticket_) held_.pop_back();
  held_.push_back({next_ticket_, std::move(state)});
  return PrintReleased();
}

arrow::Status StateGate::PrintReleased() {
  const Ticket durable_below = unsettled_.empty() ? next_ticket_ : *unsettled_.begin();
  std::string line;
  for (; !held_.empty() && held_.front().after <= durable_below; held_.pop_front()) {
    line = std::move(held_.front().value) + '\n';
  }
  if (line.empty()) return arrow::Status::OK();
  return InContext("cannot print STATE",
                   arrow::internal::FileWrite(output_fd_, reinterpret_cast<uint8_t*>(line.data()),
                                              std::ssize(line)));
}

}  // namespace sakia
