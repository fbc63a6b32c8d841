// Each input stream's current plan. The run writes it in input order; parsers read it ahead of
// that.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "format/json/key_index.h"
#include "singer/input/stream_plan.h"

namespace sakia {

struct InputPlan {
  using Pointer = std::shared_ptr<const InputPlan>;
  struct Output {
    size_t outlet;  ///< Its number in the Batcher.
    StreamPlan::Pointer plan;
  };

  std::shared_ptr<const Declaration> declaration;
  std::vector<Output> outputs{};  ///< None for a stream that is dropped.
};

class PlanTable {
 public:
  /// Null before the stream's first SCHEMA.
  InputPlan::Pointer Find(const JsonKey& stream) const {
    std::shared_lock lock(mutex_);
    const uint32_t number = numbers_.Find(stream);
    return number == KeyIndex::kAbsent ? nullptr : plans_[number];
  }

  size_t size() const {
    std::shared_lock lock(mutex_);
    return plans_.size();
  }

  void Set(InputPlan plan) {
    std::unique_lock lock(mutex_);
    const uint32_t number = numbers_.Add(JsonKey::Of(plan.declaration->stream));
    plans_.resize(numbers_.size());
    plans_[number] = std::make_shared<InputPlan>(std::move(plan));
  }

  /// Whether no other SCHEMA has taken effect for the stream since this was found.
  bool IsCurrent(const InputPlan& found) const {
    return Find(JsonKey::Of(found.declaration->stream))->declaration == found.declaration;
  }

 private:
  mutable std::shared_mutex mutex_;
  KeyIndex numbers_;
  std::vector<InputPlan::Pointer> plans_;
};

}  // namespace sakia
