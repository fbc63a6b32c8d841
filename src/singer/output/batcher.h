// Gathers rows into batches, in input order. Where a batch is cut never depends on chunks or
// threads, unless its sink is eager.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sakia/target.h"
#include "singer/output/delivery.h"
#include "singer/output/encoded_batch.h"

namespace sakia {

/// Use it from one thread. An outlet is the way from one input stream to one output stream.
class Batcher {
 public:
  struct Row {
    std::string_view bytes;  ///< Empty for a record that goes to the rejects.
    std::string_view route;
    std::string_view reject_tails;
    int64_t line;
    int64_t input_bytes;
    Instant read_time;
  };

  Batcher(Target& target, Delivery& delivery);

  size_t AddOutlet();
  /// The outlet is new, or has been retired.
  void Connect(size_t outlet, std::shared_ptr<Sink> sink, StreamPlan::Pointer plan);
  /// Changes the plan that the outlet's open batches and later ones are read by.
  void SetPlan(size_t outlet, StreamPlan::Pointer plan) { outlets_[outlet].plan = std::move(plan); }
  const Sink& SinkOf(size_t outlet) const { return *outlets_[outlet].sinks.at(""); }

  /// May wait for room, when it closes a batch.
  arrow::Status Append(size_t outlet, const Row& row);
  /// Has each of the outlet's sinks called, after the batches that are closed by now.
  void Call(size_t outlet, const std::function<arrow::Status(Sink&)>& call);

  arrow::Status Close(size_t outlet);
  arrow::Status CloseWhere(const std::function<bool(const Sink&)>& test);
  arrow::Status CloseEager();
  /// Closes the open batches, and has the sinks clean up after them.
  arrow::Status Retire(size_t outlet);
  arrow::Status RetireAll();

 private:
  struct Outlet;
  struct OpenBatch {
    Outlet& outlet;
    std::shared_ptr<Sink> sink;
    std::string_view route;  ///< Its key in the outlet.
    StateGate::Ticket ticket;
    size_t slot;  ///< In `open_` and `open_sizes_`.
    int64_t first_line;
    int64_t last_line = 0;
    int64_t input_bytes = 0;
    int64_t set_aside = 0;
    BatchContent content;
  };
  struct Outlet {
    StreamPlan::Pointer plan;
    std::string quoted_name;
    int64_t max_size = 0;
    int64_t max_bytes = 0;
    std::map<std::string, std::shared_ptr<Sink>, std::less<>> sinks;  ///< By route.
    std::map<std::string, OpenBatch, std::less<>> open;               ///< By route or partition.
    OpenBatch* last_used = nullptr;
  };

  arrow::Status FindOrOpen(Outlet& outlet, const Row& row);
  arrow::Result<std::shared_ptr<Sink>> SinkFor(Outlet& outlet, std::string_view route);
  static int64_t AppendRejects(OpenBatch& batch, const Row& row);
  arrow::Status Close(OpenBatch& batch);

  Target& target_;
  Delivery& delivery_;
  const int64_t max_open_bytes_;
  int64_t open_bytes_ = 0;
  bool has_eager_sinks_ = false;
  std::deque<Outlet> outlets_;
  std::vector<OpenBatch*> open_;
  /// Apart from the batches, so that the largest of many thousands is found quickly.
  std::vector<int64_t> open_sizes_;
};

}  // namespace sakia
