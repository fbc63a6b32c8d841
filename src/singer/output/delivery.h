// Sees each closed batch through its sink, to the STATE that waits for it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/memory_budget.h"
#include "sakia/target.h"
#include "singer/output/drainer.h"
#include "singer/output/state_gate.h"

namespace sakia {

/// Use it from one thread.
class Delivery {
 public:
  struct Lines {
    int64_t first;
    int64_t last;
  };

  Delivery(const TargetOptions& options, int state_fd);

  /// Holds every later STATE back until the batch that is sent with this ticket is durable.
  StateGate::Ticket Announce() { return gate_.Open(); }
  arrow::Status OfferState(std::string state) { return gate_.Offer(std::move(state)); }
  MemoryBudget& in_flight() { return in_flight_; }

  /// Waits while too much is in flight. `bytes` is the size at which the batch closed.
  arrow::Status Send(const std::shared_ptr<Sink>& sink, std::shared_ptr<Batch> batch, int64_t bytes,
                     StateGate::Ticket ticket, Lines lines);
  /// Runs `call` in the sink's turn. Later states wait for it.
  void Call(const std::shared_ptr<Sink>& sink, std::function<arrow::Status(Sink&)> call);
  void CleanUp(std::shared_ptr<Sink> sink);

  /// The first failure of a sink so far.
  arrow::Status status() const { return drainer_.status(); }
  /// The same, once all that was sent has been through its sink.
  arrow::Status Wait() { return drainer_.Wait(); }
  /// After `Wait`: counts as durable what `durable_at_finish` has held back.
  arrow::Status SettleHeld();

 private:
  struct Receipt {
    StateGate::Ticket ticket;
    std::shared_ptr<Tally> tally;
    int64_t records = 0;
    int64_t rejects = 0;
  };

  size_t LaneOf(const Stream& stream);
  void Submit(const Stream& stream, Receipt receipt, std::string place, Drainer::Job call);
  arrow::Status Settle(const Receipt& receipt);

  const bool durable_at_finish_;
  std::map<std::pair<std::string, std::string>, size_t> lanes_;
  MemoryBudget in_flight_;
  StateGate gate_;
  std::mutex held_mutex_;
  std::vector<Receipt> held_;
  Drainer drainer_;
};

/// How a message names a stream.
std::string StreamLabel(std::string_view name);

}  // namespace sakia
