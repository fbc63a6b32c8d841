#include "upload/job_queue.h"

#include <algorithm>
#include <utility>

#include "base/guard.h"

namespace sakia {
namespace {

/// What a job's buffers and bookkeeping cost, however small its object.
constexpr int64_t kMinJobBytes = 32 << 10;

}  // namespace

void JobQueue::Submit(Job job) {
  job.memory_bytes = std::clamp(job.memory_bytes, kMinJobBytes, memory_bytes_);
  const bool on_this_thread = job.on_this_thread;
  std::unique_lock lock(mutex_);
  reported_.wait(lock, [&] { return job.memory_bytes <= free_bytes_ && !keys_.contains(job.key); });
  free_bytes_ -= job.memory_bytes;
  keys_.insert(job.key);
  Entry& entry = unreported_.emplace_back(std::move(job));
  lock.unlock();
  if (on_this_thread) {
    Run(entry);
  } else {
    workers_.Submit([this, &entry] { Run(entry); });
  }
}

void JobQueue::Run(Entry& entry) {
  arrow::Result<int64_t> outcome = Guard(entry.job.run);
  std::scoped_lock lock(mutex_);
  entry.outcome = std::move(outcome);
  while (!unreported_.empty()) {
    const auto& [job, result] = unreported_.front();
    if (!result) break;
    job.report(*result);
    free_bytes_ += job.memory_bytes;
    keys_.erase(job.key);
    unreported_.pop_front();
    reported_.notify_one();
  }
}

}  // namespace sakia
