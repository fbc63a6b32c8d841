#include "pipeline/sink/destinations.h"

#include <numeric>
#include <ranges>
#include <utility>

#include "base/guard.h"
#include "sakia/error.h"

namespace sakia::pipeline {

arrow::Result<std::vector<size_t>> Ledger::Claim(std::span<const ObjectId> objects) {
  ARROW_RETURN_NOT_OK(Record(objects, EntryState::kLoaded));
  std::vector<size_t> all(objects.size());
  std::ranges::iota(all, 0);
  return all;
}

arrow::Result<std::unique_ptr<Destinations>> Destinations::Open(const Plan& plan,
                                                                const SinkContext& context) {
  auto all = std::make_unique<Destinations>();
  all->context_ = context;
  for (const Flow& flow : plan.flows) {
    for (const SinkPlan& sink : flow.sinks) {
      ARROW_ASSIGN_OR_RAISE(
          std::unique_ptr<Destination> opened,
          std::visit([&](const auto& place) { return OpenDestination(place, context); },
                     sink.place));
      const std::string identity = opened->identity();
      Destination& shared =
          *all->destinations_.try_emplace(identity, std::move(opened)).first->second;
      std::unique_ptr<Sink> made = shared.MakeSink(flow, sink);
      all->sinks_[&sink] = {identity + '\0' + made->target(), std::move(made)};
    }
  }
  return all;
}

arrow::Status Destinations::BeginWorkAndCommit(const std::function<arrow::Status()>& work) {
  const auto all = std::views::values(destinations_);
  for (const auto& destination : all) ARROW_RETURN_NOT_OK(destination->Begin());
  ARROW_RETURN_NOT_OK(work());
  if (context_.rehearsal) return arrow::Status::OK();
  for (int committed = 0; const auto& destination : all) {
    arrow::Status status = destination->Commit();
    if (context_.committed && KindOf(status) != ErrorKind::kDisconnected)
      *context_.committed = true;
    if (!status.ok() && committed > 0) {
      return status.WithMessage(status.message(), "; the sinks in ", committed,
                                " other place(s) had committed");
    }
    ARROW_RETURN_NOT_OK(status);
    ++committed;
  }
  return arrow::Status::OK();
}

arrow::Status Destinations::Transact(const std::function<arrow::Status()>& work) {
  arrow::Status status = Guard([&] { return BeginWorkAndCommit(work); });
  if (status.ok() && !context_.rehearsal) return status;
  for (const auto& destination : std::views::values(destinations_))
    std::ignore = destination->Rollback();
  return status;
}

}  // namespace sakia::pipeline
