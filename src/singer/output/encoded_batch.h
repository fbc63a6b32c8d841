// The Batch that sinks get: encoded rows, handed out as text or built into Arrow as they are read.
#pragma once

#include <memory>

#include "base/memory_budget.h"
#include "sakia/sink.h"
#include "singer/input/stream_plan.h"
#include "singer/output/row_blocks.h"

namespace sakia {

struct BatchContent {
  Instant start_time;
  std::string partition{};
  RowBlocks rows{};
  int64_t size = 0;
  RowBlocks rejects{};
  int64_t reject_count = 0;
};

/// Counts against `budget` until it has been read.
std::unique_ptr<Batch> MakeBatch(BatchContent content, StreamPlan::Pointer plan,
                                 MemoryBudget& budget);

}  // namespace sakia
