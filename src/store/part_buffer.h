// The bytes of a part that is not full yet: in memory while a shared budget lasts, then on disk.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include <arrow/result.h>

#include "store/body.h"
#include "store/file.h"

namespace sakia {

class PartBuffer {
 public:
  /// `free_bytes` is the budget, which buffers on other threads share. It outlives this one.
  explicit PartBuffer(std::atomic<int64_t>& free_bytes) : free_bytes_(free_bytes) {}
  ~PartBuffer() { Clear(); }

  /// As `Body::Append`.
  arrow::Status Append(Bytes bytes, const std::shared_ptr<arrow::Buffer>& owner);
  /// Empties the buffer into memory that the budget no longer counts.
  arrow::Result<Body> Take();
  void Clear();

  int64_t size() const { return size_; }
  bool on_disk() const { return scratch_.has_value(); }

 private:
  Body TakeMemory();

  std::atomic<int64_t>& free_bytes_;
  std::optional<File> scratch_;  ///< The older bytes.
  Body memory_;                  ///< The newer bytes.
  int64_t size_ = 0;
};

}  // namespace sakia
