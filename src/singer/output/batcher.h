// Gathers rows into batches, in input order, and sees each batch through its sink to the STATE
// that waits for it. Where a batch is cut never depends on chunks or threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/memory_budget.h"
#include "sakia/target.h"
#include "singer/output/drainer.h"
#include "singer/output/encoded_batch.h"
#include "singer/output/state_gate.h"

namespace sakia {

/// Use it from one thread. Streams go by their number in the plan table.
class Batcher {
 public:
  struct Row {
    std::string_view bytes;
    std::string_view reject_tails;
    int64_t line;
    int64_t input_bytes;
    Instant read_time;
  };

  /// When open batches hold `max_open_bytes` of input in all, the largest closes.
  Batcher(const TargetOptions& options, int64_t max_open_bytes, int state_fd);

  /// The stream's sink, if it had one, has been retired.
  void SetSink(size_t stream, std::shared_ptr<Sink> sink);
  /// The plan that the stream's open batch and later ones are read by.
  void SetPlan(size_t stream, StreamPlan::Pointer plan);
  /// Closes the open batch, and has the sink clean up after it.
  arrow::Status Retire(size_t stream);

  /// May wait for room, when it closes a batch.
  arrow::Status Append(size_t stream, const Row& row);
  void ActivateVersion(size_t stream, int64_t version);
  arrow::Status OfferState(std::string state) { return gate_.Offer(std::move(state)); }

  arrow::Status CloseAll();
  arrow::Status RetireAll();

  /// The first failure of a sink so far.
  arrow::Status status() const { return drainer_.status(); }
  /// The same, once all that was closed has been through its sink.
  arrow::Status Wait() { return drainer_.Wait(); }
  /// After `Wait`: counts as durable what `durable_at_finish` has held back.
  arrow::Status SettleHeld();

 private:
  struct OpenBatch {
    StateGate::Ticket ticket;
    int64_t first_line;
    int64_t last_line = 0;
    int64_t input_bytes = 0;
    BatchContent content;
  };
  struct LiveStream {
    std::shared_ptr<Sink> sink;
    StreamPlan::Pointer plan;
    std::string quoted_name;
    std::unique_ptr<OpenBatch> open;
    int64_t open_bytes = 0;
  };
  struct Receipt {
    StateGate::Ticket ticket;
    std::shared_ptr<Tally> tally;
    int64_t records = 0;
    int64_t rejects = 0;
  };

  static int64_t AppendRejects(LiveStream& live, const Row& row);
  arrow::Status Close(size_t stream);
  /// Runs `call` in the stream's turn. Later states wait for it.
  void Submit(size_t stream, Receipt receipt, std::string place, Drainer::Job call);
  arrow::Status Settle(const Receipt& receipt);

  const bool durable_at_finish_;
  const int64_t max_open_bytes_;
  int64_t open_bytes_ = 0;
  std::vector<LiveStream> streams_;
  MemoryBudget in_flight_;
  StateGate gate_;
  std::mutex held_mutex_;
  std::vector<Receipt> held_;
  Drainer drainer_;
};

/// How a message names a stream.
std::string StreamLabel(std::string_view name);

}  // namespace sakia
