// Runs many uploads at once in bounded memory, and reports them in the order of their submission.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_set>

#include <arrow/result.h>

#include "base/worker_pool.h"

namespace sakia {

struct Job {
  /// Jobs with the same key run one after the other, so the last one wins.
  std::string key{};
  /// The most that it holds in memory.
  int64_t memory_bytes = 0;
  bool on_this_thread = false;
  /// Returns the object's size.
  std::function<arrow::Result<int64_t>()> run{};
  /// Is called as soon as this job and all before it have run; never two at once.
  std::function<void(const arrow::Result<int64_t>&)> report{};
};

/// Use it from one thread. The destructor waits for every job and its report.
class JobQueue {
 public:
  JobQueue(int threads, int64_t memory_bytes)
      : memory_bytes_(memory_bytes), free_bytes_(memory_bytes), workers_(threads) {}

  /// Waits until there is room. A job that needs all of the memory, or more, runs alone.
  void Submit(Job job);

 private:
  struct Entry {
    Job job;
    std::optional<arrow::Result<int64_t>> outcome{};
  };

  void Run(Entry& entry);

  const int64_t memory_bytes_;
  std::mutex mutex_;
  std::condition_variable reported_;
  int64_t free_bytes_;
  std::deque<Entry> unreported_;
  std::unordered_set<std::string> keys_;  ///< Of `unreported_`.
  WorkerPool workers_;                    ///< Last, so that it ends first.
};

}  // namespace sakia
