// Runs the calls to sinks on workers, in order within each stream.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>

#include <arrow/status.h>

#include "base/worker_pool.h"

namespace sakia {

/// After the first failure, jobs that have not started are dropped.
class Drainer {
 public:
  struct Job {
    std::function<arrow::Status()> run;
    /// It may run beside its neighbours in the lane that say so too.
    bool shares_lane = false;
    bool is_small = false;
  };

  /// If `max_small_jobs` is above 0, small jobs have so many workers of their own.
  explicit Drainer(int max_parallelism, int max_small_jobs = 0) : workers_(max_parallelism) {
    if (max_small_jobs > 0) small_workers_.emplace(max_small_jobs);
  }
  ~Drainer() { Wait().ok(); }

  /// Lanes count from 0.
  void Submit(size_t lane, Job job);

  /// The first failure so far.
  arrow::Status status() const;
  /// The first failure, once every job has ended.
  arrow::Status Wait();

 private:
  struct Lane {
    std::deque<Job> waiting;
    int running = 0;
    bool shared = false;
  };

  void StartJobs(Lane& lane);
  void Run(Lane& lane, Job job);

  mutable std::mutex mutex_;
  std::condition_variable idle_;
  std::deque<Lane> lanes_;
  size_t unfinished_jobs_ = 0;
  arrow::Status status_;
  WorkerPool workers_;
  std::optional<WorkerPool> small_workers_;
};

}  // namespace sakia
