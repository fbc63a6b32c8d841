// Cuts streams into parts and sends them in the background, for any remote store.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "base/worker_pool.h"
#include "sakia/store.h"
#include "store/retry.h"
#include "store/upload.h"

namespace sakia {

struct UploadLimits {
  /// The size of every part but the last, and of the largest object that goes in one request.
  int64_t part_bytes = 16 << 20;
  int max_parts = 10'000;
  /// Over all writers. One that has a further part ready waits.
  int parts_in_flight = 4;
  /// Over all writers, the bytes that wait in memory for their part to fill. The rest wait on disk.
  int64_t max_waiting_bytes = 64 << 20;
};

/// One per store, owned by a `shared_ptr`; its writers share its threads and its limits.
/// Safe on any thread.
class Uploader : public std::enable_shared_from_this<Uploader> {
 public:
  Uploader(const UploadLimits& limits, RetryPolicy retry)
      : limits_(limits), retry_(std::move(retry)), workers_(limits.parts_in_flight) {}

  /// `url` names the object in messages. Its parts grow if `expected_bytes` would not fit.
  std::shared_ptr<ObjectWriter> NewWriter(std::string url, std::unique_ptr<Upload> upload,
                                          int64_t expected_bytes = 0);

 private:
  class Writer;

  /// The right to hold one part in memory and send it. It is given back when dropped.
  struct ReturnSlot {
    void operator()(Uploader* uploader) const;
  };
  using Slot = std::unique_ptr<Uploader, ReturnSlot>;
  Slot WaitForSlot();

  const UploadLimits limits_;
  const RetryPolicy retry_;
  std::atomic<int64_t> free_waiting_bytes_ = limits_.max_waiting_bytes;
  std::mutex mutex_;
  std::condition_variable slot_returned_;
  int slots_taken_ = 0;
  WorkerPool workers_;
};

}  // namespace sakia
