// A growing run of bytes, cheap to append to, that can be handed on as an arrow::Buffer.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

#include <arrow/type_fwd.h>

namespace sakia {

/// Throws std::bad_alloc when memory runs out, as the standard containers do.
class ByteBuffer {
 public:
  ByteBuffer() = default;
  ByteBuffer(ByteBuffer&& other) noexcept { Swap(other); }
  ByteBuffer& operator=(ByteBuffer&& other) noexcept {
    Swap(other);
    return *this;
  }

  char* data() const { return begin_; }
  size_t size() const { return static_cast<size_t>(end_ - begin_); }
  bool empty() const { return end_ == begin_; }
  size_t room() const { return static_cast<size_t>(limit_ - end_); }
  std::string_view view() const { return {begin_, size()}; }

  /// Makes room for `bytes` more and returns where they go; `Advance` then takes them in.
  char* Reserve(size_t bytes) {
    if (room() < bytes) [[unlikely]] {
      Grow(bytes);
    }
    return end_;
  }
  void Advance(size_t bytes) { end_ += bytes; }
  void Truncate(size_t size) { end_ = begin_ + size; }

  void Append(std::string_view text) {
    if (text.empty()) return;
    std::memcpy(Reserve(text.size()), text.data(), text.size());
    end_ += text.size();
  }
  void Append(char letter) { AppendBytesOf(letter); }
  template <typename T>
  void AppendBytesOf(const T& value) {
    std::memcpy(Reserve(sizeof(T)), &value, sizeof(T));
    end_ += sizeof(T);
  }
  /// Appends zero bytes until there are `size` in all.
  void ZeroFillTo(size_t size);

  /// Gives the bytes away, without a copy, and leaves this buffer empty.
  std::shared_ptr<arrow::Buffer> Finish();

 private:
  void Grow(size_t bytes);
  void Swap(ByteBuffer& other) noexcept {
    std::swap(storage_, other.storage_);
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
  }

  std::shared_ptr<arrow::ResizableBuffer> storage_;
  char* begin_ = nullptr;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

}  // namespace sakia
