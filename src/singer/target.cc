// One run of a target: takes parsed chunks in input order and applies their messages.

#include "sakia/target.h"

#include <algorithm>
#include <format>
#include <unordered_set>
#include <utility>

#include "base/guard.h"
#include "sakia/error.h"
#include "sakia/log.h"
#include "singer/input/parse_ahead.h"
#include "singer/output/batcher.h"

namespace sakia {
namespace {

using Clock = std::chrono::steady_clock;

/// How soon a sink's failure is noticed while the input is silent.
constexpr std::chrono::milliseconds kFailurePoll(50);
constexpr size_t kMaxWarningsPerStream = 1000;

Clock::duration DrainInterval(const TargetOptions& options) {
  using Seconds = std::chrono::duration<double>;
  return std::chrono::duration_cast<Clock::duration>(std::clamp<Seconds>(
      options.max_batch_age, std::chrono::milliseconds(10), std::chrono::years(1)));
}

class Run {
 public:
  Run(Target& target, int state_fd)
      : target_(target),
        settings_{.validate = target.config().Boolean("validate_records"),
                  .add_metadata = target.config().Boolean("add_record_metadata")},
        activates_versions_(target.config().Boolean("process_activate_version_messages")),
        batcher_(target.options(), target.config().Integer("max_memory_mb").value_or(0) << 20,
                 state_fd) {}

  arrow::Result<Target::Ending> Listen(int input_fd, const std::atomic<bool>& stop) {
    const arrow::Result<Target::Ending> ending = Guard([&] { return ReadAll(input_fd, stop); });
    // A sink's failure concerns earlier lines than any that the reader has failed at since.
    ARROW_RETURN_NOT_OK(batcher_.Wait());
    if (!ending.ok() || *ending == Target::Ending::kStopped) return ending;
    ARROW_RETURN_NOT_OK(Guard([&] { return target_.Finish(); }));
    ARROW_RETURN_NOT_OK(batcher_.SettleHeld());
    return ending;
  }

  void LogSummary() const {
    for (const auto& [name, tally, warned_of] : streams_) {
      Log(LogLevel::kInfo,
          std::format("{}: {} records, {} objects, {} bytes, {} rejects", StreamLabel(name),
                      tally->records.load(), tally->objects.load(), tally->bytes.load(),
                      tally->rejects.load()));
    }
  }

 private:
  struct KnownStream {
    std::string name;
    std::shared_ptr<Tally> tally;
    std::unordered_set<std::string> warned_of{};
  };

  arrow::Result<Target::Ending> ReadAll(int input_fd, const std::atomic<bool>& stop) {
    const Clock::duration interval = DrainInterval(target_.options());
    Clock::time_point next_drain = Clock::now() + interval;
    ParseAhead input(input_fd, stop, plans_, start_time_);
    while (!input.ended()) {
      auto next = input.Next(std::min(next_drain, Clock::now() + kFailurePoll));
      ARROW_RETURN_NOT_OK(InContext(std::format("line {}", line_), next.status()));
      if (std::optional<ParsedChunk>& chunk = *next) ARROW_RETURN_NOT_OK(Apply(*chunk));
      ARROW_RETURN_NOT_OK(batcher_.status());
      if (Clock::now() < next_drain) continue;
      ARROW_RETURN_NOT_OK(batcher_.CloseAll());
      next_drain = Clock::now() + interval;
    }
    ARROW_RETURN_NOT_OK(batcher_.RetireAll());
    return input.read_all() ? Target::Ending::kEndOfInput : Target::Ending::kStopped;
  }

  /// Keeps the part of the worker's guess that was right, and parses the rest here, in order.
  arrow::Status Apply(ParsedChunk& input) {
    std::string_view rest = input.chunk.lines.view();
    const Instant read_time = input.chunk.read_time;
    if (std::ranges::all_of(input.parsed.streams,
                            [&](const PlannedStream& used) { return plans_.IsCurrent(used); })) {
      ARROW_RETURN_NOT_OK(ApplyLines(input.parsed, read_time, rest));
    }
    while (!rest.empty()) {
      ParsedLines parsed = parser_.Parse(rest, read_time);
      ARROW_RETURN_NOT_OK(ApplyLines(parsed, read_time, rest));
      if (!parsed.obstacle) break;
      const auto& stream = parsed.obstacle->stream;
      const std::string place =
          std::format("{}line {}", stream ? StreamLabel(*stream) + ", " : "", line_);
      ARROW_RETURN_NOT_OK(InContext(place, Overcome(*parsed.obstacle, rest)));
    }
    return arrow::Status::OK();
  }

  /// Takes the lines from the front of `rest`.
  arrow::Status ApplyLines(ParsedLines& parsed, Instant read_time, std::string_view& rest) {
    const char* row = parsed.rows.data();
    const char* rejects = parsed.reject_tails.data();
    auto event = parsed.events.begin();
    for (size_t i = 0;; ++i) {
      for (; event != parsed.events.end() && event->records_before == i; ++event) {
        ARROW_RETURN_NOT_OK(ApplyEvent(*event, parsed.streams));
      }
      if (i == parsed.records.size()) break;
      const ParsedLines::Record& record = parsed.records[i];
      ARROW_RETURN_NOT_OK(batcher_.Append(parsed.streams[record.stream].number,
                                          {.bytes = {row, record.row_bytes},
                                           .reject_tails = {rejects, record.reject_bytes},
                                           .line = line_ + record.line,
                                           .input_bytes = record.input_bytes,
                                           .read_time = read_time}));
      row += record.row_bytes;
      rejects += record.reject_bytes;
    }
    line_ += parsed.lines;
    rest.remove_prefix(parsed.bytes);
    return arrow::Status::OK();
  }

  arrow::Status ApplyEvent(ParsedLines::Event& event, const std::vector<PlannedStream>& streams) {
    if (auto* state = std::get_if<ParsedLines::State>(&event.what)) {
      return batcher_.OfferState(std::move(state->value));
    }
    if (const auto* property = std::get_if<ParsedLines::UndeclaredProperty>(&event.what)) {
      WarnOfUndeclared(streams_[streams[property->stream].number], property->name);
    } else if (activates_versions_) {
      const auto& [stream, version] = std::get<ParsedLines::ActivateVersion>(event.what);
      batcher_.ActivateVersion(streams[stream].number, version);
    }
    return arrow::Status::OK();
  }

  static void WarnOfUndeclared(KnownStream& stream, const std::string& property) {
    if (stream.warned_of.size() < kMaxWarningsPerStream &&
        stream.warned_of.insert(property).second) {
      Log(LogLevel::kWarning, std::format("{}: the SCHEMA does not declare the property '{}'",
                                          StreamLabel(stream.name), property));
    }
  }

  /// Deals with the first line of `rest`, which was parsed by the very latest plans.
  arrow::Status Overcome(ParsedLines::Obstacle& obstacle, std::string_view& rest) {
    if (const auto* failure = std::get_if<arrow::Status>(&obstacle.what)) return *failure;
    const std::optional<PlannedStream> known =
        plans_.Find(JsonKey::Of(obstacle.stream.value_or("")));
    if (auto* wanted = std::get_if<ParsedLines::NewColumn>(&obstacle.what); wanted && known) {
      ARROW_ASSIGN_OR_RAISE(const auto wider, known->plan->WithColumn(std::move(wanted->column)));
      batcher_.SetPlan(plans_.Set(wider), wider);
      return arrow::Status::OK();
    }
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (std::holds_alternative<ParsedLines::NewSchema>(obstacle.what)) {
      ARROW_RETURN_NOT_OK(Declare(line, known));
    }
    rest.remove_prefix(line.size() + 1);
    ++line_;
    return arrow::Status::OK();
  }

  arrow::Status Declare(std::string_view line, const std::optional<PlannedStream>& known) {
    ARROW_ASSIGN_OR_RAISE(const auto declaration, Declaration::Read(line, settings_));
    if (known) {
      ARROW_RETURN_NOT_OK(batcher_.Retire(known->number));
    } else {
      streams_.push_back({declaration->stream, std::make_shared<Tally>()});
    }
    ARROW_ASSIGN_OR_RAISE(
        std::shared_ptr<Sink> sink,
        target_.CreateSink({.name = declaration->stream,
                            .schema = std::string(declaration->schema->raw()),
                            .key_properties = declaration->key_properties,
                            .tally = (known ? streams_[known->number] : streams_.back()).tally}));
    const auto plan = StreamPlan::Make(declaration, settings_, sink->options());
    ARROW_RETURN_NOT_OK(InContext("the SCHEMA is refused", plan.status()));
    ARROW_RETURN_NOT_OK(sink->Setup());
    const size_t number = plans_.Set(*plan);
    batcher_.SetSink(number, std::move(sink));
    batcher_.SetPlan(number, *plan);
    return arrow::Status::OK();
  }

  Target& target_;
  const RecordSettings settings_;
  const bool activates_versions_;
  const Instant start_time_ = Now();
  PlanTable plans_;
  ChunkParser parser_{plans_, start_time_};
  std::vector<KnownStream> streams_;
  Batcher batcher_;
  int64_t line_ = 1;  ///< The next line to apply.
};

}  // namespace

arrow::Result<Target::Ending> Target::Listen(int input_fd, int state_fd) {
  Run run(*this, state_fd);
  arrow::Result<Ending> ending = run.Listen(input_fd, stop_requested_);
  run.LogSummary();
  return ending;
}

}  // namespace sakia
