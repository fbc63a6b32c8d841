// Counts the bytes of work in flight, so that whoever makes the work can wait.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <utility>

namespace sakia {

class MemoryBudget {
 public:
  /// Bytes that count against a budget until they are released, at the latest by the destructor.
  class Lease {
   public:
    Lease(MemoryBudget& budget, int64_t bytes) : budget_(budget), bytes_(bytes) {
      budget_.Add(bytes);
    }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { ShrinkTo(0); }

    void ShrinkTo(int64_t bytes) {
      if (bytes < bytes_) budget_.Add(bytes - std::exchange(bytes_, bytes));
    }

   private:
    MemoryBudget& budget_;
    int64_t bytes_;
  };

  explicit MemoryBudget(int64_t limit_bytes) : limit_bytes_(limit_bytes) {}

  /// A lease is never refused, so one larger than the limit cannot block itself.
  void WaitForRoom() {
    std::unique_lock lock(mutex_);
    released_.wait(lock, [this] { return used_bytes_ <= limit_bytes_; });
  }

 private:
  void Add(int64_t bytes) {
    std::scoped_lock lock(mutex_);
    used_bytes_ += bytes;
    if (used_bytes_ <= limit_bytes_) released_.notify_all();
  }

  const int64_t limit_bytes_;
  std::mutex mutex_;
  std::condition_variable released_;
  int64_t used_bytes_ = 0;
};

}  // namespace sakia
