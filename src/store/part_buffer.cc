#include "store/part_buffer.h"

#include <utility>

namespace sakia {
namespace {

/// Fewer bytes stay in memory whatever the budget, so that small writes cost no system call each.
constexpr int64_t kMinSpillBytes = 64 << 10;

}  // namespace

arrow::Status PartBuffer::Append(Bytes bytes, const std::shared_ptr<arrow::Buffer>& owner) {
  const int64_t before = memory_.size();
  arrow::Status status = memory_.Append(bytes, owner);
  const int64_t added = memory_.size() - before;
  size_ += added;
  const bool over_budget = (free_bytes_ -= added) < 0;
  if (!status.ok() || !over_budget || memory_.size() < kMinSpillBytes) return status;
  if (scratch_) return scratch_->Append(TakeMemory());
  ARROW_ASSIGN_OR_RAISE(File file, File::OpenScratch());
  return scratch_.emplace(std::move(file)).Append(TakeMemory());
}

arrow::Result<Body> PartBuffer::Take() {
  size_ = 0;
  if (!scratch_) return TakeMemory();
  ARROW_ASSIGN_OR_RAISE(const auto older, scratch_->ReadAll());
  scratch_.reset();
  Body body;
  ARROW_RETURN_NOT_OK(body.Append(BytesOf(*older), older));
  body.Append(TakeMemory());
  return body;
}

void PartBuffer::Clear() {
  size_ = 0;
  scratch_.reset();
  TakeMemory();
}

Body PartBuffer::TakeMemory() {
  free_bytes_ += memory_.size();
  return std::exchange(memory_, {});
}

}  // namespace sakia
