#include "singer/output/batcher.h"

#include <algorithm>
#include <format>
#include <utility>

#include "format/json/spelling.h"
#include "sakia/error.h"

namespace sakia {
namespace {

constexpr int64_t kDefaultBatchSize = 10'000;
/// What an open batch costs beside its rows; it bounds the number of live partitions.
constexpr int64_t kOpenBatchBytes = 1024;

}  // namespace

Batcher::Batcher(Target& target, Delivery& delivery)
    : target_(target),
      delivery_(delivery),
      max_open_bytes_(target.config().Integer("max_memory_mb").value_or(0) << 20) {}

size_t Batcher::AddOutlet() {
  outlets_.emplace_back();
  return outlets_.size() - 1;
}

void Batcher::Connect(size_t outlet, std::shared_ptr<Sink> sink, StreamPlan::Pointer plan) {
  Outlet& connected = outlets_[outlet];
  connected.plan = std::move(plan);
  connected.quoted_name = QuoteJson(sink->stream().name);
  connected.max_size = sink->options().max_size.value_or(
      target_.config().Integer("batch_size_rows").value_or(kDefaultBatchSize));
  connected.max_bytes = sink->options().max_bytes;
  has_eager_sinks_ |= sink->options().eager;
  connected.sinks[""] = std::move(sink);
}

arrow::Status Batcher::Append(size_t outlet, const Row& row) {
  Outlet& used = outlets_[outlet];
  if (!used.last_used || used.last_used->route != row.route) {
    ARROW_RETURN_NOT_OK(FindOrOpen(used, row));
  }
  OpenBatch& batch = *used.last_used;
  batch.last_line = row.line;
  batch.content.rows.Append(row.bytes);
  const int64_t count = ++(row.bytes.empty() ? batch.set_aside : batch.content.size);
  // A row of CSV, or one with added columns, can be far longer than its input.
  const int64_t bytes =
      std::max(row.input_bytes, std::ssize(row.bytes)) + AppendRejects(batch, row);
  batch.input_bytes += row.input_bytes;
  open_sizes_[batch.slot] += bytes;
  open_bytes_ += bytes;

  if (count >= used.max_size || batch.input_bytes >= used.max_bytes) return Close(batch);
  while (open_bytes_ >= max_open_bytes_) {
    ARROW_RETURN_NOT_OK(Close(*open_[std::ranges::max_element(open_sizes_) - open_sizes_.begin()]));
  }
  return arrow::Status::OK();
}

arrow::Status Batcher::FindOrOpen(Outlet& outlet, const Row& row) {
  auto found = outlet.open.find(row.route);
  if (found == outlet.open.end()) {
    auto sink = SinkFor(outlet, row.route);
    if (!sink.ok()) {
      const std::string& name = outlet.plan->stream().mapped.name;
      return InContext(std::format("{}, line {}", StreamLabel(name), row.line), sink.status());
    }
    const bool is_partition = (*sink)->stream().route.empty();
    OpenBatch batch{.outlet = outlet,
                    .sink = *std::move(sink),
                    .route = {},
                    .ticket = delivery_.Announce(),
                    .slot = open_.size(),
                    .first_line = row.line,
                    .content = {row.read_time, std::string(is_partition ? row.route : "")}};
    found = outlet.open.emplace(row.route, std::move(batch)).first;
    found->second.route = found->first;
    open_.push_back(&found->second);
    open_bytes_ += open_sizes_.emplace_back(kOpenBatchBytes);
  }
  outlet.last_used = &found->second;
  return arrow::Status::OK();
}

arrow::Result<std::shared_ptr<Sink>> Batcher::SinkFor(Outlet& outlet, std::string_view route) {
  const std::shared_ptr<Sink>& own = outlet.sinks.at("");
  if (!outlet.plan->stream().options.router) return own;
  if (const auto known = outlet.sinks.find(route); known != outlet.sinks.end()) {
    return known->second;
  }
  Stream stream = own->stream();
  stream.route = route;
  ARROW_ASSIGN_OR_RAISE(std::shared_ptr<Sink> sink, target_.AddSink(std::move(stream)));
  outlet.sinks.emplace(route, sink);
  return sink;
}

int64_t Batcher::AppendRejects(OpenBatch& batch, const Row& row) {
  if (row.reject_tails.empty()) return 0;
  BatchContent& content = batch.content;
  const size_t before = content.rejects.bytes();
  const std::string head =
      std::format(R"({{"stream":{},"line":{},)", batch.outlet.quoted_name, row.line);
  for (std::string_view tails = row.reject_tails; !tails.empty(); ++content.reject_count) {
    const size_t length = tails.find('\n') + 1;
    content.rejects.Append(head, tails.substr(0, length));
    tails.remove_prefix(length);
  }
  return static_cast<int64_t>(content.rejects.bytes() - before);
}

arrow::Status Batcher::Close(OpenBatch& batch) {
  const int64_t bytes = open_sizes_[batch.slot];
  open_bytes_ -= bytes;
  open_sizes_[batch.slot] = open_sizes_.back();
  open_[batch.slot] = open_.back();
  open_[batch.slot]->slot = batch.slot;
  open_sizes_.pop_back();
  open_.pop_back();

  Outlet& outlet = batch.outlet;
  outlet.last_used = nullptr;
  const auto closed = outlet.open.extract(outlet.open.find(batch.route));
  return delivery_.Send(batch.sink,
                        MakeBatch(std::move(batch.content), outlet.plan, delivery_.in_flight()),
                        bytes, batch.ticket, {batch.first_line, batch.last_line});
}

void Batcher::Call(size_t outlet, const std::function<arrow::Status(Sink&)>& call) {
  for (const auto& [route, sink] : outlets_[outlet].sinks) delivery_.Call(sink, call);
}

arrow::Status Batcher::Close(size_t outlet) {
  auto& open = outlets_[outlet].open;
  while (!open.empty()) ARROW_RETURN_NOT_OK(Close(open.begin()->second));
  return arrow::Status::OK();
}

arrow::Status Batcher::CloseWhere(const std::function<bool(const Sink&)>& test) {
  for (size_t outlet = 0; outlet < outlets_.size(); ++outlet) {
    if (!outlets_[outlet].open.empty() && test(SinkOf(outlet))) ARROW_RETURN_NOT_OK(Close(outlet));
  }
  return arrow::Status::OK();
}

arrow::Status Batcher::CloseEager() {
  if (!has_eager_sinks_) return arrow::Status::OK();
  return CloseWhere([](const Sink& sink) { return sink.options().eager; });
}

arrow::Status Batcher::Retire(size_t outlet) {
  ARROW_RETURN_NOT_OK(Close(outlet));
  for (auto& [route, sink] : std::exchange(outlets_[outlet].sinks, {})) {
    delivery_.CleanUp(std::move(sink));
  }
  return arrow::Status::OK();
}

arrow::Status Batcher::RetireAll() {
  for (size_t outlet = 0; outlet < outlets_.size(); ++outlet) ARROW_RETURN_NOT_OK(Retire(outlet));
  return arrow::Status::OK();
}

}  // namespace sakia
