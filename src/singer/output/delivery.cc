#include "singer/output/delivery.h"

#include <algorithm>

#include "sakia/error.h"

namespace sakia {
namespace {

/// Enough closed batches to keep every core encoding while the next ones are parsed.
constexpr int64_t kInFlightBytesPerCore = int64_t{12} << 20;
constexpr int64_t kSmallBatchBytes = int64_t{1} << 20;

int Parallelism(const TargetOptions& options) {
  return options.max_parallelism > 0 ? options.max_parallelism : std::max(8, 2 * UsableCores());
}

arrow::Status Process(Sink& sink, Batch& batch) {
  // Rejects go first, so that no changed value is ever stored without its original.
  if (batch.reject_count() > 0) ARROW_RETURN_NOT_OK(sink.ProcessRejects(batch));
  return batch.size() > 0 ? sink.ProcessBatch(batch) : arrow::Status::OK();
}

}  // namespace

std::string StreamLabel(std::string_view name) { return "stream '" + std::string(name) + "'"; }

Delivery::Delivery(const TargetOptions& options, int state_fd)
    : durable_at_finish_(options.durable_at_finish),
      in_flight_(kInFlightBytesPerCore * std::max(2, UsableCores())),
      gate_(state_fd),
      drainer_(Parallelism(options), options.max_small_batches) {}

arrow::Status Delivery::Send(const std::shared_ptr<Sink>& sink, std::shared_ptr<Batch> batch,
                             int64_t bytes, StateGate::Ticket ticket, Lines lines) {
  const Stream& stream = sink->stream();
  std::string place = StreamLabel(stream.name) + ", line " + std::to_string(lines.first);
  if (lines.last != lines.first) place += " to " + std::to_string(lines.last);
  stream.tally->read += batch->size();
  ARROW_RETURN_NOT_OK(InContext(place, sink->SealBatch(*batch)));
  Receipt receipt{ticket, stream.tally, batch->size(), batch->reject_count()};
  Submit(stream, std::move(receipt), std::move(place),
         {[sink, batch = std::move(batch)] { return Process(*sink, *batch); },
          sink->options().concurrent_batches, bytes < kSmallBatchBytes});
  in_flight_.WaitForRoom();
  return status();
}

void Delivery::Call(const std::shared_ptr<Sink>& sink, std::function<arrow::Status(Sink&)> call) {
  const Stream& stream = sink->stream();
  Submit(stream, {gate_.Open(), stream.tally}, StreamLabel(stream.name),
         {[sink, call = std::move(call)] { return call(*sink); }});
}

void Delivery::CleanUp(std::shared_ptr<Sink> sink) {
  const size_t lane = LaneOf(sink->stream());
  drainer_.Submit(lane, {[sink = std::move(sink)] {
                    return InContext(StreamLabel(sink->stream().name), sink->CleanUp());
                  }});
}

size_t Delivery::LaneOf(const Stream& stream) {
  return lanes_.try_emplace({stream.name, stream.route}, lanes_.size()).first->second;
}

void Delivery::Submit(const Stream& stream, Receipt receipt, std::string place, Drainer::Job call) {
  call.run = [this, receipt = std::move(receipt), place = std::move(place),
              run = std::move(call.run)] {
    ARROW_RETURN_NOT_OK(InContext(place, run()));
    if (!durable_at_finish_) return Settle(receipt);
    std::scoped_lock lock(held_mutex_);
    held_.push_back(receipt);
    return arrow::Status::OK();
  };
  drainer_.Submit(LaneOf(stream), std::move(call));
}

arrow::Status Delivery::Settle(const Receipt& receipt) {
  receipt.tally->records += receipt.records;
  receipt.tally->rejects += receipt.rejects;
  return gate_.Settle(receipt.ticket);
}

arrow::Status Delivery::SettleHeld() {
  // With the oldest last, only the newest state is printed.
  std::ranges::sort(held_, std::greater(), &Receipt::ticket);
  for (const Receipt& receipt : held_) ARROW_RETURN_NOT_OK(Settle(receipt));
  return arrow::Status::OK();
}

}  // namespace sakia
