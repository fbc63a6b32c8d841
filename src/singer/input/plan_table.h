// Each stream's current plan. The run writes it in input order; parsers read it ahead of that.
#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <vector>

#include "format/json/key_index.h"
#include "singer/input/stream_plan.h"

namespace sakia {

struct PlannedStream {
  size_t number;  ///< Streams count from 0, in the order of their first SCHEMA.
  StreamPlan::Pointer plan;
};

class PlanTable {
 public:
  std::optional<PlannedStream> Find(const JsonKey& stream) const {
    std::shared_lock lock(mutex_);
    const uint32_t number = numbers_.Find(stream);
    if (number == KeyIndex::kAbsent) return std::nullopt;
    return PlannedStream{number, plans_[number]};
  }

  /// Returns the stream's number.
  size_t Set(StreamPlan::Pointer plan) {
    std::unique_lock lock(mutex_);
    const uint32_t number = numbers_.Add(JsonKey::Of(plan->declaration().stream));
    plans_.resize(numbers_.size());
    plans_[number] = std::move(plan);
    return number;
  }

  /// Whether no other SCHEMA has taken effect for the stream since this was found.
  bool IsCurrent(const PlannedStream& found) const {
    std::shared_lock lock(mutex_);
    return &plans_[found.number]->declaration() == &found.plan->declaration();
  }

 private:
  mutable std::shared_mutex mutex_;
  KeyIndex numbers_;
  std::vector<StreamPlan::Pointer> plans_;
};

}  // namespace sakia
