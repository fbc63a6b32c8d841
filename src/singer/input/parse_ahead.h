// Reads and parses chunks on all cores, a bounded way ahead, and hands them out in input order.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "base/worker_pool.h"
#include "singer/input/chunk_parser.h"
#include "singer/input/chunk_reader.h"

namespace sakia {

struct ParsedChunk {
  LineChunk chunk;
  /// A guess: a SCHEMA in an earlier chunk may not have been in the plan table yet.
  ParsedLines parsed;
};

class ParseAhead {
 public:
  ParseAhead(ByteSource& source, const std::atomic<bool>& stop,
             const ChunkParser::Context& context);
  ~ParseAhead();

  /// Nothing if the deadline or the end comes first. Call it from one thread.
  arrow::Result<std::optional<ParsedChunk>> Next(std::chrono::steady_clock::time_point deadline);

  /// Whether `Next` has handed out the last chunk.
  bool ended() const { return ended_; }
  /// After the end: whether that was the input's own, and not a stop.
  bool read_all() const { return reader_.reached_end(); }

 private:
  /// A place in the order, taken when its chunk is read.
  struct Slot {
    bool ready = false;
    arrow::Result<std::optional<ParsedChunk>> content = std::optional<ParsedChunk>();
  };

  void Work(const ChunkParser::Context& context);
  /// Null when there is nothing more to read.
  Slot* WaitForSlot();
  void Fill(Slot& slot, arrow::Result<std::optional<ParsedChunk>> content);

  const size_t max_slots_;
  std::atomic<bool> closing_ = false;
  bool ended_ = false;

  std::mutex reader_mutex_;
  ChunkReader reader_;
  bool reader_done_ = false;

  std::mutex mutex_;
  std::condition_variable slot_ready_;
  std::condition_variable slot_freed_;
  std::deque<Slot> slots_;
  std::atomic<size_t> slot_bytes_ = 0;

  WorkerPool workers_;
};

}  // namespace sakia
