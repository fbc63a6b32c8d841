// Encoded rows, kept in blocks so that a batch grows without moving and shrinks as it is read.
#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <memory>
#include <string_view>

#include <arrow/buffer.h>

#include "base/byte_buffer.h"

namespace sakia {

class RowBlocks {
 public:
  size_t bytes() const { return bytes_; }

  /// Keeps `head` and `tail` together: no row spans two blocks.
  void Append(std::string_view head, std::string_view tail = {}) {
    const size_t size = head.size() + tail.size();
    if (open_.room() < size) {
      if (!open_.empty()) full_.push_back(open_.Finish());
      // Thousands of streams may each hold only a few rows, so blocks start small.
      open_.Reserve(std::max(size, std::clamp(bytes_ / 2, kMinBlockBytes, kMaxBlockBytes)));
    }
    open_.Append(head);
    open_.Append(tail);
    bytes_ += size;
  }

  /// Removes the first block; null if there is none.
  std::shared_ptr<arrow::Buffer> Take() {
    if (!open_.empty()) full_.push_back(open_.Finish());
    if (full_.empty()) return nullptr;
    std::shared_ptr<arrow::Buffer> block = std::move(full_.front());
    full_.pop_front();
    bytes_ -= static_cast<size_t>(block->size());
    return block;
  }

 private:
  static constexpr size_t kMinBlockBytes = 1024;
  static constexpr size_t kMaxBlockBytes = size_t{512} << 10;

  std::list<std::shared_ptr<arrow::Buffer>> full_;  ///< Unlike a deque, free while it is empty.
  ByteBuffer open_;
  size_t bytes_ = 0;
};

}  // namespace sakia
