// One run of a target: takes parsed chunks in input order and applies their messages.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/progress.h"
#include "sakia/target.h"
#include "singer/input/parse_ahead.h"
#include "singer/streams.h"

namespace sakia {

class Target::Run {
 public:
  Run(Target& target, Shaping shaping, int state_fd);

  arrow::Result<Ending> Listen(int input_fd);
  void LogSummary() const { streams_.LogSummary(); }

 private:
  /// The messages, or one file of a BATCH.
  struct Input {
    explicit Input(const ChunkParser::Context& what) : context(what), parser(what) {}

    const ChunkParser::Context context;
    ChunkParser parser;
    int64_t line = 1;  ///< The next line to apply.
    /// Of a file: the line of its BATCH message, and how an error names the file.
    std::optional<int64_t> message_line;
    std::string place;
  };

  /// Whether the source was read to its end.
  arrow::Result<bool> ReadAll(ByteSource& source, Input& input, const std::atomic<bool>& stop);
  arrow::Status DrainWhatIsDue();
  arrow::Status Apply(ParsedChunk& chunk, Input& input);
  arrow::Status ApplyLines(ParsedLines& parsed, Instant read_time, std::string_view& rest,
                           Input& input);
  arrow::Status ApplyEvent(ParsedLines::Event& event);
  arrow::Status Overcome(ParsedLines::Obstacle& obstacle, std::string_view& rest, Input& input);
  arrow::Status ReadBatch(const std::string& stream, const BatchFiles& files, int64_t line);

  Target& target_;
  const bool activates_versions_;
  const Instant start_time_ = Now();
  const std::chrono::steady_clock::duration drain_interval_;
  std::chrono::steady_clock::time_point next_drain_;
  Delivery delivery_;
  Batcher batcher_;
  Streams streams_;
  Progress progress_{Progress::Unit::kBytes};
};

}  // namespace sakia
