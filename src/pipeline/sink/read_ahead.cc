#include "pipeline/sink/read_ahead.h"

#include <utility>

#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>

namespace sakia::pipeline {
namespace {

/// Enough to make a wake-up of the other thread cheap.
constexpr int64_t kRunBytes = 2 << 20;
constexpr size_t kRunBatches = 32;

bool HasRows(const BatchResult& batch) { return batch.ok() && *batch != nullptr; }

}  // namespace

ReadAhead::ReadAhead(sql::Batches source)
    : source_(std::move(source)), schema_(source_->schema()) {}

sql::Batches ReadAhead::batches() {
  return MakeBatches(schema_, [this] { return Next(); });
}

ReadAhead::Run ReadAhead::ReadRun() {
  Run run;
  for (int64_t bytes = 0; !source_ended_ && bytes < kRunBytes && run.size() < kRunBatches;) {
    const BatchResult& batch = run.emplace_back(Guard([this] { return source_->Next(); }));
    source_ended_ = !HasRows(batch);
    if (!source_ended_) bytes += arrow::util::TotalBufferSize(**batch);
  }
  return run;
}

BatchResult ReadAhead::Next() {
  if (run_.empty()) {
    while (runs_.has_room()) runs_.Push([this]() -> arrow::Result<Run> { return ReadRun(); });
    ARROW_ASSIGN_OR_RAISE(run_, runs_.Pop());
  }
  BatchResult next = run_.front();
  if (HasRows(next)) run_.pop_front();
  return next;
}

}  // namespace sakia::pipeline
