// Reads a stream of batches on a thread of its own, for a sink that keeps a core busy by itself.
#pragma once

#include <deque>
#include <memory>

#include "base/ahead.h"
#include "base/worker_pool.h"
#include "pipeline/sink/batches.h"

namespace sakia::pipeline {

/// Nothing else may use the source until this is destroyed.
class ReadAhead {
 public:
  explicit ReadAhead(sql::Batches source);

  /// The source's batches, and then its end or its failure. They borrow this.
  sql::Batches batches();

 private:
  /// Ends early with a null batch or a failure.
  using Run = std::deque<BatchResult>;

  Run ReadRun();
  BatchResult Next();

  const sql::Batches source_;
  const std::shared_ptr<arrow::Schema> schema_;
  bool source_ended_ = false;  ///< For the worker alone.
  Run run_;
  WorkerPool worker_{1};
  Ahead<Run> runs_{worker_, 4};
};

}  // namespace sakia::pipeline
