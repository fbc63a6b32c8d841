// Lines of Singer messages to rows and events, by the plans that are current at the time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <arrow/status.h>

#include "base/byte_buffer.h"
#include "format/json/parser.h"
#include "singer/input/plan_table.h"

namespace sakia {

/// Lines count from 0 at the start of the parsed text.
struct ParsedLines {
  /// Its row and then its route are in `rows`.
  struct Record {
    uint32_t outlet;
    uint32_t line;
    uint32_t input_bytes;
    uint32_t route_bytes;
    size_t row_bytes;  ///< 0 for a record that goes to the rejects.
    size_t reject_bytes;
  };

  struct State {
    std::string value;
  };
  struct ActivateVersion {
    size_t outlet;
    int64_t version;
  };
  struct UndeclaredProperty {
    size_t outlet;
    std::string name;
  };
  struct Event {
    size_t records_before;
    std::variant<State, ActivateVersion, UndeclaredProperty> what;
  };

  /// A SCHEMA that is not the stream's current one.
  struct NewSchema {};
  /// The first value of an undeclared property that needs a column.
  struct NewColumn {
    size_t outlet;
    Column column;
  };
  /// ACTIVATE_VERSION for a stream that has no plan.
  struct Skippable {};
  /// Why parsing stopped at a line: it is wrong, or it takes a plan that is not there yet, or it
  /// stands for the rows of some files.
  struct Obstacle {
    std::optional<std::string> stream;
    std::variant<arrow::Status, NewSchema, NewColumn, Skippable, BatchFiles> what;
  };

  std::vector<InputPlan::Pointer> plans;  ///< Those that were used.
  std::vector<Record> records;
  ByteBuffer rows;
  ByteBuffer reject_tails;
  std::vector<Event> events;

  /// What was parsed: all of the text, or all before the obstacle's line.
  size_t bytes = 0;
  uint32_t lines = 0;
  std::optional<Obstacle> obstacle;
};

/// One thread's parser.
class ChunkParser {
 public:
  struct Context {
    const PlanTable& plans;
    Instant run_start;
    /// If set, each line is a bare record of this stream, not a message.
    std::optional<std::string> records_of{};
  };

  explicit ChunkParser(Context context) : context_(std::move(context)) {}

  /// `lines` is a LineChunk's text, from any line on.
  ParsedLines Parse(std::string_view lines, Instant read_time);

 private:
  class Pass;

  const Context context_;
  JsonParser json_;
  RecordScratch scratch_;
};

}  // namespace sakia
