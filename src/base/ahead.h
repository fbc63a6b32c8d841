// Work that is done ahead of its reader, on other threads, and read in order.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <future>
#include <utility>

#include <arrow/result.h>

#include "base/guard.h"
#include "base/worker_pool.h"

namespace sakia {

/// Requests in flight at once: what hides the distance to a store when its objects are small. A
/// store that is near only slows down under more than the least.
inline constexpr int kMinFetches = 32;
inline constexpr int kMaxFetches = 320;

/// For tasks that wait for a store, and for tasks that compute. No task may wait for another.
WorkerPool& FetchPool();
WorkerPool& ComputePool();

template <typename T>
class Ahead {
 public:
  Ahead(WorkerPool& pool, size_t max_tasks, int64_t max_bytes = INT64_MAX)
      : pool_(pool), max_tasks_(max_tasks), max_bytes_(max_bytes) {}

  /// Drops the tasks that have not started, and waits for the others.
  ~Ahead() {
    dropped_ = true;
    for (const Task& task : tasks_) task.result.wait();
  }

  bool empty() const { return tasks_.empty(); }
  size_t size() const { return tasks_.size(); }
  bool has_room() const { return tasks_.size() < max_tasks_ && bytes_ < max_bytes_; }

  /// `work` returns an `arrow::Result<T>`, which holds about `bytes`.
  template <typename Work>
  void Push(Work work, int64_t bytes = 0) {
    bytes_ += bytes;
    tasks_.push_back({bytes, pool_.Submit([this, work = std::move(work)]() -> arrow::Result<T> {
                        if (dropped_) return arrow::Status::Cancelled("not needed");
                        return Guard(work);
                      })});
  }

  /// The result of the oldest task.
  arrow::Result<T> Pop() {
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    bytes_ -= task.bytes;
    return task.result.get();
  }

 private:
  struct Task {
    int64_t bytes;
    std::future<arrow::Result<T>> result;
  };

  WorkerPool& pool_;
  const size_t max_tasks_;
  const int64_t max_bytes_;
  std::deque<Task> tasks_;
  int64_t bytes_ = 0;
  std::atomic<bool> dropped_ = false;
};

}  // namespace sakia
