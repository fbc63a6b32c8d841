// The bytes of one request, gathered from many writes without joining them.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <arrow/buffer.h>
#include <arrow/status.h>

namespace sakia {

using Bytes = std::span<const uint8_t>;

inline Bytes BytesOf(const arrow::Buffer& buffer) {
  return {buffer.data(), static_cast<size_t>(buffer.size())};
}

class Body {
 public:
  /// Keeps `owner` in place of a copy of `bytes`, unless it is null or they are few.
  arrow::Status Append(Bytes bytes, const std::shared_ptr<arrow::Buffer>& owner = nullptr);
  /// Shares the bytes of `other`.
  void Append(const Body& other);

  /// In order; none is empty.
  const std::vector<Bytes>& pieces() const { return pieces_; }
  int64_t size() const { return size_; }

 private:
  void AddPiece(Bytes bytes);

  std::vector<Bytes> pieces_;
  std::vector<std::shared_ptr<arrow::Buffer>> owners_;
  std::span<uint8_t> room_;  ///< What is left of the newest block of copies.
  int64_t size_ = 0;
  int64_t copied_bytes_ = 0;
};

}  // namespace sakia
