// Cuts the input into chunks of whole lines.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>

#include <arrow/result.h>

#include "base/byte_buffer.h"
#include "format/temporal.h"
#include "singer/input/byte_source.h"

namespace sakia {

struct LineChunk {
  /// Each line ends in a line feed, and the padding that JsonParser needs follows the last.
  ByteBuffer lines;
  /// Never before that of an earlier chunk.
  Instant read_time;
};

/// Use it from one thread at a time.
class ChunkReader {
 public:
  static constexpr size_t kMaxLineBytes = size_t{256} << 20;

  /// `should_stop` is asked many times a second, even while the input is silent.
  ChunkReader(ByteSource& source, std::function<bool()> should_stop)
      : source_(source), should_stop_(std::move(should_stop)) {}

  /// Waits for at least one line, but only briefly for more. Nothing at the end, or once stopped.
  /// An error is about the line after those returned.
  arrow::Result<std::optional<LineChunk>> Next();

  /// Whether the input was read to its end before any stop.
  bool reached_end() const { return reached_end_; }

 private:
  /// Appends what arrives within the time; the count of bytes.
  arrow::Result<size_t> ReadSome(ByteBuffer& text, int timeout_millis);
  LineChunk Cut(ByteBuffer text, size_t whole_bytes);

  ByteSource& source_;
  const std::function<bool()> should_stop_;
  ByteBuffer partial_line_;
  Instant last_read_time_{};
  bool reached_end_ = false;
};

}  // namespace sakia
