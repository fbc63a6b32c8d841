#include "singer/output/drainer.h"

#include <utility>

#include "base/guard.h"

namespace sakia {

void Drainer::Submit(size_t lane, Job job) {
  std::scoped_lock lock(mutex_);
  if (lane >= lanes_.size()) lanes_.resize(lane + 1);
  lanes_[lane].waiting.push_back(std::move(job));
  ++unfinished_jobs_;
  StartJobs(lanes_[lane]);
}

arrow::Status Drainer::status() const {
  std::scoped_lock lock(mutex_);
  return status_;
}

arrow::Status Drainer::Wait() {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [this] { return unfinished_jobs_ == 0; });
  return status_;
}

void Drainer::StartJobs(Lane& lane) {
  while (!lane.waiting.empty() &&
         (lane.running == 0 || (lane.shared && lane.waiting.front().shares_lane))) {
    ++lane.running;
    lane.shared = lane.waiting.front().shares_lane;
    WorkerPool& workers =
        small_workers_ && lane.waiting.front().is_small ? *small_workers_ : workers_;
    workers.Submit([this, &lane, job = std::move(lane.waiting.front())]() mutable {
      Run(lane, std::move(job));
    });
    lane.waiting.pop_front();
  }
}

void Drainer::Run(Lane& lane, Job job) {
  const arrow::Status result = status().ok() ? Guard(job.run) : arrow::Status::OK();
  job.run = nullptr;  // What the job holds is let go before anyone learns that it has ended.
  std::scoped_lock lock(mutex_);
  status_ &= result;
  --lane.running;
  StartJobs(lane);
  if (--unfinished_jobs_ == 0) idle_.notify_all();
}

}  // namespace sakia
