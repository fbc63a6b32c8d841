// The text of one file after another: fetched ahead, in ranges, decompressed, and in UTF-8.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/buffer.h>
#include <arrow/util/compression.h>

#include "base/ahead.h"
#include "base/byte_buffer.h"
#include "base/utf16.h"
#include "format/read/reader.h"

namespace sakia {

class TextStream {
 public:
  TextStream(Inputs& inputs, std::vector<size_t> order, int64_t max_bytes_ahead);

  /// Moves on to the next file, once the last one is read to its end. False if there is none.
  arrow::Result<bool> NextFile();
  size_t input() const { return order_[files_started_ - 1]; }

  /// More of this file, good until the next call; empty at its end. Errors name the file.
  arrow::Result<std::string_view> Read();

  /// How many stored bytes were read since the last call.
  int64_t TakeStoredBytes() { return std::exchange(stored_bytes_, 0); }

 private:
  arrow::Status Refill();
  std::string_view TakeStored(size_t bytes);
  arrow::Result<std::string_view> ReadPlain();
  arrow::Result<std::string_view> Decompress();

  Inputs& inputs_;
  const std::vector<size_t> order_;
  Ahead<std::shared_ptr<arrow::Buffer>> ranges_;
  size_t files_requested_ = 0;
  int64_t bytes_requested_ = 0;

  size_t files_started_ = 0;
  int64_t bytes_to_come_ = 0;
  int64_t stored_bytes_ = 0;
  std::shared_ptr<arrow::Buffer> range_;
  std::string_view unread_;
  std::shared_ptr<arrow::util::Decompressor> decompressor_;
  ByteBuffer plain_;

  bool at_file_start_ = false;
  std::optional<Utf16Decoder> utf16_;
  std::string decoded_;
};

}  // namespace sakia
