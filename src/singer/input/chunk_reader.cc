#include "singer/input/chunk_reader.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <utility>

#include "format/json/parser.h"

namespace sakia {
namespace {

/// Small enough to stay in a core's cache from the read to the parse.
constexpr size_t kChunkBytes = size_t{512} << 10;
constexpr int kIdlePollMillis = 25;
/// How long lines wait for more to join them, so that a slow tap does not cost a chunk per line.
constexpr std::chrono::milliseconds kLinger(2);

}  // namespace

arrow::Result<std::optional<LineChunk>> ChunkReader::Next() {
  using Clock = std::chrono::steady_clock;
  ByteBuffer text;
  text.Reserve(partial_line_.size() + kChunkBytes + JsonParser::kPaddingBytes + 1);
  text.Append(partial_line_.view());
  size_t whole_bytes = 0;
  Clock::time_point linger_end = Clock::time_point::max();
  while (!reached_end_ && !should_stop_()) {
    const size_t before = text.size();
    ARROW_ASSIGN_OR_RAISE(const size_t count,
                          ReadSome(text, whole_bytes > 0 ? 1 : kIdlePollMillis));
    const std::string_view fresh(text.data() + before, count);
    if (whole_bytes == 0 && before + std::min(fresh.find('\n'), count) > kMaxLineBytes) {
      return arrow::Status::Invalid("the line is longer than ", kMaxLineBytes >> 20, " MiB");
    }
    if (const void* last = memrchr(fresh.data(), '\n', count)) {
      if (whole_bytes == 0) linger_end = Clock::now() + kLinger;
      whole_bytes = static_cast<const char*>(last) + 1 - text.data();
    }
    if (whole_bytes > 0 && (text.size() >= kChunkBytes || Clock::now() >= linger_end)) break;
  }
  if (reached_end_ && text.size() > whole_bytes) {
    text.Append('\n');
    whole_bytes = text.size();
  }
  if (whole_bytes == 0) return std::nullopt;
  return Cut(std::move(text), whole_bytes);
}

arrow::Result<size_t> ChunkReader::ReadSome(ByteBuffer& text, int timeout_millis) {
  const size_t wanted = kChunkBytes - text.size() % kChunkBytes;
  ARROW_ASSIGN_OR_RAISE(const std::optional<size_t> count,
                        source_.Read({text.Reserve(wanted), wanted}, timeout_millis));
  // The signal that stops us may have ended the tap too, in the middle of a line.
  reached_end_ = count == 0 && !should_stop_();
  text.Advance(count.value_or(0));
  return count.value_or(0);
}

LineChunk ChunkReader::Cut(ByteBuffer text, size_t whole_bytes) {
  partial_line_.Truncate(0);
  partial_line_.Append(text.view().substr(whole_bytes));
  text.Truncate(whole_bytes);
  text.ZeroFillTo(whole_bytes + JsonParser::kPaddingBytes);
  text.Truncate(whole_bytes);
  last_read_time_ = std::max(last_read_time_, Now());
  return {std::move(text), last_read_time_};
}

}  // namespace sakia
