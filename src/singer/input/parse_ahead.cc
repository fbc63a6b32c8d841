#include "singer/input/parse_ahead.h"

#include <utility>

#include "base/guard.h"

namespace sakia {
namespace {

/// Holds the count of chunks down where single lines make them large.
constexpr size_t kBytesPerSlot = size_t{2} << 20;

}  // namespace

ParseAhead::ParseAhead(ByteSource& source, const std::atomic<bool>& stop,
                       const ChunkParser::Context& context)
    : max_slots_(4 * static_cast<size_t>(UsableCores())),
      reader_(source, [this, &stop] { return stop || closing_; }),
      workers_(UsableCores()) {
  for (int i = 0; i < UsableCores(); ++i) {
    workers_.Submit([this, context] { Work(context); });
  }
}

ParseAhead::~ParseAhead() {
  std::scoped_lock lock(mutex_);
  closing_ = true;
  slot_freed_.notify_all();
}

// Each worker parses the chunk that it has read itself, while that is still in its cache.
void ParseAhead::Work(const ChunkParser::Context& context) {
  ChunkParser parser(context);
  while (true) {
    std::unique_lock reading(reader_mutex_);
    Slot* slot = WaitForSlot();
    if (!slot) return;
    Fill(*slot, Guard([&]() -> arrow::Result<std::optional<ParsedChunk>> {
      reader_done_ = true;
      ARROW_ASSIGN_OR_RAISE(std::optional<LineChunk> chunk, reader_.Next());
      if (!chunk) return std::nullopt;
      reader_done_ = false;
      slot_bytes_ += chunk->lines.size();
      reading.unlock();
      ParsedLines parsed = parser.Parse(chunk->lines.view(), chunk->read_time);
      return ParsedChunk{*std::move(chunk), std::move(parsed)};
    }));
  }
}

ParseAhead::Slot* ParseAhead::WaitForSlot() {
  if (reader_done_) return nullptr;
  std::unique_lock lock(mutex_);
  slot_freed_.wait(lock, [this] {
    return closing_ || (slots_.size() < max_slots_ && slot_bytes_ < max_slots_ * kBytesPerSlot);
  });
  return closing_ ? nullptr : &slots_.emplace_back();
}

void ParseAhead::Fill(Slot& slot, arrow::Result<std::optional<ParsedChunk>> content) {
  {
    std::scoped_lock lock(mutex_);
    slot.content = std::move(content);
    slot.ready = true;
  }
  slot_ready_.notify_one();
}

arrow::Result<std::optional<ParsedChunk>> ParseAhead::Next(
    std::chrono::steady_clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  if (!slot_ready_.wait_until(lock, deadline,
                              [this] { return !slots_.empty() && slots_.front().ready; })) {
    return std::nullopt;
  }
  ARROW_ASSIGN_OR_RAISE(std::optional<ParsedChunk> next, std::move(slots_.front().content));
  slots_.pop_front();
  ended_ = !next;
  if (next) slot_bytes_ -= next->chunk.lines.size();
  lock.unlock();
  slot_freed_.notify_one();
  return next;
}

}  // namespace sakia
