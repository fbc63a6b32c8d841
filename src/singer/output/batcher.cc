#include "singer/output/batcher.h"

#include <algorithm>
#include <format>
#include <utility>

#include "format/json/spelling.h"
#include "sakia/error.h"

namespace sakia {
namespace {

/// Enough closed batches to keep every core encoding while the next ones are parsed.
constexpr int64_t kInFlightBytesPerCore = int64_t{12} << 20;

int Parallelism(const TargetOptions& options) {
  return options.max_parallelism > 0 ? options.max_parallelism : std::max(8, 2 * UsableCores());
}

}  // namespace

std::string StreamLabel(std::string_view name) { return std::format("stream '{}'", name); }

Batcher::Batcher(const TargetOptions& options, int64_t max_open_bytes, int state_fd)
    : durable_at_finish_(options.durable_at_finish),
      max_open_bytes_(max_open_bytes),
      in_flight_(kInFlightBytesPerCore * std::max(2, UsableCores())),
      gate_(state_fd),
      drainer_(Parallelism(options)) {}

void Batcher::SetSink(size_t stream, std::shared_ptr<Sink> sink) {
  if (stream == streams_.size()) streams_.emplace_back();
  streams_[stream].quoted_name = QuoteJson(sink->stream().name);
  streams_[stream].sink = std::move(sink);
}

void Batcher::SetPlan(size_t stream, StreamPlan::Pointer plan) {
  streams_[stream].plan = std::move(plan);
}

arrow::Status Batcher::Retire(size_t stream) {
  ARROW_RETURN_NOT_OK(Close(stream));
  drainer_.Submit(stream, {[sink = std::move(streams_[stream].sink)] {
                    return InContext(StreamLabel(sink->stream().name), sink->CleanUp());
                  }});
  return arrow::Status::OK();
}

arrow::Status Batcher::Append(size_t stream, const Row& row) {
  LiveStream& live = streams_[stream];
  if (!live.open) {
    live.open = std::make_unique<OpenBatch>(OpenBatch{
        .ticket = gate_.Open(), .first_line = row.line, .content = {.start_time = row.read_time}});
  }
  live.open->last_line = row.line;
  live.open->content.rows.Append(row.bytes);
  const int64_t size = ++live.open->content.size;
  // A row of CSV, or one with added columns, can be far longer than its input.
  const int64_t bytes = std::max(row.input_bytes, std::ssize(row.bytes)) + AppendRejects(live, row);
  live.open->input_bytes += row.input_bytes;
  live.open_bytes += bytes;
  open_bytes_ += bytes;

  const SinkOptions& options = live.sink->options();
  if (size >= options.max_size || live.open->input_bytes >= options.max_bytes) return Close(stream);
  if (open_bytes_ < max_open_bytes_) return arrow::Status::OK();
  return Close(std::ranges::max_element(streams_, {}, &LiveStream::open_bytes) - streams_.begin());
}

int64_t Batcher::AppendRejects(LiveStream& live, const Row& row) {
  if (row.reject_tails.empty()) return 0;
  BatchContent& content = live.open->content;
  const size_t before = content.rejects.bytes();
  const std::string head = std::format(R"({{"stream":{},"line":{},)", live.quoted_name, row.line);
  for (std::string_view tails = row.reject_tails; !tails.empty(); ++content.reject_count) {
    const size_t length = tails.find('\n') + 1;
    content.rejects.Append(head, tails.substr(0, length));
    tails.remove_prefix(length);
  }
  return static_cast<int64_t>(content.rejects.bytes() - before);
}

arrow::Status Batcher::Close(size_t stream) {
  LiveStream& live = streams_[stream];
  const std::unique_ptr<OpenBatch> open = std::move(live.open);
  if (!open) return arrow::Status::OK();
  open_bytes_ -= std::exchange(live.open_bytes, 0);

  std::shared_ptr<Batch> batch = MakeBatch(std::move(open->content), live.plan, in_flight_);
  std::string place = std::format("{}, line {} to {}", StreamLabel(live.sink->stream().name),
                                  open->first_line, open->last_line);
  ARROW_RETURN_NOT_OK(InContext(place, live.sink->SealBatch(*batch)));
  Receipt receipt{open->ticket, live.sink->stream().tally, batch->size(), batch->reject_count()};
  Submit(stream, std::move(receipt), std::move(place),
         {[sink = live.sink, batch = std::move(batch)] { return sink->ProcessBatch(*batch); },
          live.sink->options().concurrent_batches});
  in_flight_.WaitForRoom();
  return status();
}

void Batcher::ActivateVersion(size_t stream, int64_t version) {
  const std::shared_ptr<Sink>& sink = streams_[stream].sink;
  Submit(stream, {gate_.Open(), sink->stream().tally}, StreamLabel(sink->stream().name),
         {[sink, version] { return sink->ActivateVersion(version); }});
}

void Batcher::Submit(size_t stream, Receipt receipt, std::string place, Drainer::Job call) {
  call.run = [this, receipt = std::move(receipt), place = std::move(place),
              run = std::move(call.run)] {
    ARROW_RETURN_NOT_OK(InContext(place, run()));
    if (!durable_at_finish_) return Settle(receipt);
    std::scoped_lock lock(held_mutex_);
    held_.push_back(receipt);
    return arrow::Status::OK();
  };
  drainer_.Submit(stream, std::move(call));
}

arrow::Status Batcher::Settle(const Receipt& receipt) {
  receipt.tally->records += receipt.records;
  receipt.tally->rejects += receipt.rejects;
  return gate_.Settle(receipt.ticket);
}

arrow::Status Batcher::SettleHeld() {
  // With the oldest last, only the newest state is printed.
  std::ranges::sort(held_, std::greater(), &Receipt::ticket);
  for (const Receipt& receipt : held_) ARROW_RETURN_NOT_OK(Settle(receipt));
  return arrow::Status::OK();
}

arrow::Status Batcher::CloseAll() {
  for (size_t stream = 0; stream < streams_.size(); ++stream) ARROW_RETURN_NOT_OK(Close(stream));
  return arrow::Status::OK();
}

arrow::Status Batcher::RetireAll() {
  for (size_t stream = 0; stream < streams_.size(); ++stream) ARROW_RETURN_NOT_OK(Retire(stream));
  return arrow::Status::OK();
}

}  // namespace sakia
