#include "base/byte_buffer.h"

#include <algorithm>
#include <new>

#include <arrow/buffer.h>
#include <arrow/result.h>

#include "base/allocator.h"

namespace sakia {

void ByteBuffer::Grow(size_t bytes) {
  const size_t used = size();
  const size_t capacity = std::max({used + bytes, 2 * used, size_t{256}});
  auto grown = arrow::AllocateResizableBuffer(static_cast<int64_t>(capacity), kHeapAlignment);
  if (!grown.ok()) throw std::bad_alloc();
  char* start = (*grown)->mutable_data_as<char>();
  std::copy(begin_, end_, start);
  storage_ = *std::move(grown);
  begin_ = start;
  end_ = start + used;
  limit_ = start + capacity;
}

void ByteBuffer::ZeroFillTo(size_t size) {
  if (size <= this->size()) return;
  const size_t missing = size - this->size();
  std::memset(Reserve(missing), 0, missing);
  end_ += missing;
}

std::shared_ptr<arrow::Buffer> ByteBuffer::Finish() {
  if (!storage_) Grow(0);
  ByteBuffer taken = std::move(*this);
  return arrow::SliceMutableBuffer(taken.storage_, 0, static_cast<int64_t>(taken.size()));
}

}  // namespace sakia
