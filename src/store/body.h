// The bytes of one request, gathered from many writes without joining them.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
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
  static arrow::Result<Body> Of(std::string text);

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

/// Reads a body, which outlives it, from the start.
class BodyReader {
 public:
  explicit BodyReader(const Body* body)
      : pieces_(body ? body->pieces() : std::span<const Bytes>()) {}

  /// Returns how many bytes it filled: fewer than all only at the end.
  size_t Read(std::span<uint8_t> out);

 private:
  std::span<const Bytes> pieces_;  ///< Those after `unread_`.
  Bytes unread_;
};

}  // namespace sakia
