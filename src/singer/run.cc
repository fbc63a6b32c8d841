#include "singer/run.h"

#include <algorithm>
#include <utility>

#include <sys/stat.h>

#include "base/guard.h"
#include "sakia/error.h"
#include "singer/input/batch_file.h"

namespace sakia {
namespace {

using Clock = std::chrono::steady_clock;

/// How soon a sink's failure, or a request to drain, is noticed while the input is silent.
constexpr std::chrono::milliseconds kPoll(50);

Clock::duration DrainInterval(const TargetOptions& options) {
  using Seconds = std::chrono::duration<double>;
  return std::chrono::duration_cast<Clock::duration>(std::clamp<Seconds>(
      options.max_batch_age, std::chrono::milliseconds(10), std::chrono::years(1)));
}

std::string LineLabel(int64_t line) { return "line " + std::to_string(line); }

}  // namespace

Target::Run::Run(Target& target, Shaping shaping, int state_fd)
    : target_(target),
      activates_versions_(target.config().Boolean("process_activate_version_messages")),
      drain_interval_(DrainInterval(target.options())),
      next_drain_(Clock::now() + drain_interval_),
      delivery_(target.options(), state_fd),
      batcher_(target, delivery_),
      streams_(target, std::move(shaping), batcher_) {}

arrow::Result<Target::Ending> Target::Run::Listen(int input_fd) {
  if (struct stat file{}; fstat(input_fd, &file) == 0 && S_ISREG(file.st_mode)) {
    progress_.SetTotal(file.st_size);
  }
  const arrow::Result<bool> read_all = Guard([&]() -> arrow::Result<bool> {
    Input messages({streams_.plans(), start_time_});
    ARROW_ASSIGN_OR_RAISE(const bool reached_end,
                          ReadAll(*ReadDescriptor(input_fd), messages, target_.stop_requested_));
    ARROW_RETURN_NOT_OK(batcher_.RetireAll());
    return reached_end;
  });
  // A sink's failure concerns earlier lines than any that the reader has failed at since.
  ARROW_RETURN_NOT_OK(delivery_.Wait());
  ARROW_RETURN_NOT_OK(read_all);
  if (!*read_all) return Ending::kStopped;
  ARROW_RETURN_NOT_OK(Guard([&] { return target_.Finish(); }));
  ARROW_RETURN_NOT_OK(delivery_.SettleHeld());
  return Ending::kEndOfInput;
}

arrow::Result<bool> Target::Run::ReadAll(ByteSource& source, Input& input,
                                         const std::atomic<bool>& stop) {
  ParseAhead chunks(source, stop, input.context);
  while (!chunks.ended()) {
    auto next = chunks.Next(std::min(next_drain_, Clock::now() + kPoll));
    if (!next.ok()) {
      return input.message_line ? next.status() : InContext(LineLabel(input.line), next.status());
    }
    if (std::optional<ParsedChunk>& chunk = *next) ARROW_RETURN_NOT_OK(Apply(*chunk, input));
    ARROW_RETURN_NOT_OK(DrainWhatIsDue());
  }
  return chunks.read_all();
}

arrow::Status Target::Run::DrainWhatIsDue() {
  ARROW_RETURN_NOT_OK(delivery_.status());
  arrow::Status drained = batcher_.CloseEager();
  for (DrainRequest& request : target_.TakeDrainRequests(/*still_listening=*/true)) {
    const auto is_meant = [&](const Sink& sink) {
      return !request.stream || *request.stream == sink.stream().name;
    };
    if (drained.ok()) drained = batcher_.CloseWhere(is_meant);
    if (drained.ok()) drained = delivery_.Wait();
    request.done.set_value(drained);
  }
  if (!drained.ok() || Clock::now() < next_drain_) return drained;
  ARROW_RETURN_NOT_OK(batcher_.CloseWhere([](const Sink&) { return true; }));
  next_drain_ = Clock::now() + drain_interval_;
  return arrow::Status::OK();
}

// Keeps the part of the worker's guess that was right, and parses the rest here, in order.
arrow::Status Target::Run::Apply(ParsedChunk& chunk, Input& input) {
  std::string_view rest = chunk.chunk.lines.view();
  const Instant read_time = chunk.chunk.read_time;
  progress_.Add(std::ssize(rest));
  if (std::ranges::all_of(chunk.parsed.plans, [&](const InputPlan::Pointer& used) {
        return streams_.plans().IsCurrent(*used);
      })) {
    ARROW_RETURN_NOT_OK(ApplyLines(chunk.parsed, read_time, rest, input));
  }
  while (!rest.empty()) {
    ParsedLines parsed = input.parser.Parse(rest, read_time);
    ARROW_RETURN_NOT_OK(ApplyLines(parsed, read_time, rest, input));
    if (!parsed.obstacle) break;
    const auto& stream = parsed.obstacle->stream;
    std::string place = input.place;
    if (place.empty() && stream) place = StreamLabel(*stream) + ", ";
    place += LineLabel(input.line);
    ARROW_RETURN_NOT_OK(InContext(place, Overcome(*parsed.obstacle, rest, input)));
  }
  return arrow::Status::OK();
}

// Takes the lines from the front of `rest`.
arrow::Status Target::Run::ApplyLines(ParsedLines& parsed, Instant read_time,
                                      std::string_view& rest, Input& input) {
  const char* row = parsed.rows.data();
  const char* rejects = parsed.reject_tails.data();
  auto event = parsed.events.begin();
  for (size_t i = 0;; ++i) {
    for (; event != parsed.events.end() && event->records_before == i; ++event) {
      ARROW_RETURN_NOT_OK(ApplyEvent(*event));
    }
    if (i == parsed.records.size()) break;
    const ParsedLines::Record& record = parsed.records[i];
    ARROW_RETURN_NOT_OK(batcher_.Append(
        record.outlet, {.bytes = {row, record.row_bytes},
                        .route = {row + record.row_bytes, record.route_bytes},
                        .reject_tails = {rejects, record.reject_bytes},
                        .line = input.message_line.value_or(input.line + record.line),
                        .input_bytes = record.input_bytes,
                        .read_time = read_time}));
    row += record.row_bytes + record.route_bytes;
    rejects += record.reject_bytes;
  }
  input.line += parsed.lines;
  rest.remove_prefix(parsed.bytes);
  return arrow::Status::OK();
}

arrow::Status Target::Run::ApplyEvent(ParsedLines::Event& event) {
  if (auto* state = std::get_if<ParsedLines::State>(&event.what)) {
    return delivery_.OfferState(std::move(state->value));
  }
  if (const auto* property = std::get_if<ParsedLines::UndeclaredProperty>(&event.what)) {
    streams_.WarnOfUndeclared(property->outlet, property->name);
  } else if (activates_versions_) {
    const auto& activate = std::get<ParsedLines::ActivateVersion>(event.what);
    batcher_.Call(activate.outlet, [version = activate.version](Sink& sink) {
      return sink.ActivateVersion(version);
    });
  }
  return arrow::Status::OK();
}

// Deals with the first line of `rest`, which was parsed by the very latest plans.
arrow::Status Target::Run::Overcome(ParsedLines::Obstacle& obstacle, std::string_view& rest,
                                    Input& input) {
  if (const auto* failure = std::get_if<arrow::Status>(&obstacle.what)) return *failure;
  const std::string stream = obstacle.stream.value_or("");
  if (auto* wanted = std::get_if<ParsedLines::NewColumn>(&obstacle.what)) {
    return streams_.AddColumn(stream, wanted->outlet, std::move(wanted->column));
  }
  const std::string_view line = rest.substr(0, rest.find('\n'));
  if (std::holds_alternative<ParsedLines::NewSchema>(obstacle.what)) {
    ARROW_RETURN_NOT_OK(streams_.Declare(line));
  } else if (const auto* files = std::get_if<BatchFiles>(&obstacle.what)) {
    ARROW_RETURN_NOT_OK(ReadBatch(stream, *files, input.line));
  }
  rest.remove_prefix(line.size() + 1);
  ++input.line;
  return arrow::Status::OK();
}

arrow::Status Target::Run::ReadBatch(const std::string& stream, const BatchFiles& files,
                                     int64_t line) {
  const InputPlan::Pointer plan = streams_.plans().Find(JsonKey::Of(stream));
  if (plan->outputs.empty()) return arrow::Status::OK();
  const auto& [outlet, first] = plan->outputs.front();
  if (plan->outputs.size() == 1 && batcher_.SinkOf(outlet).options().takes_batch_files &&
      !first->stream().mapped.map && !first->stream().flattener &&
      !first->stream().options.router) {
    ARROW_RETURN_NOT_OK(batcher_.Close(outlet));
    batcher_.Call(outlet, [files](Sink& sink) { return sink.ProcessBatchFiles(files); });
    return arrow::Status::OK();
  }

  // A stop waits for the end of the message, as it does for the end of any line.
  const std::atomic<bool> never_stop = false;
  progress_.SetTotal(0);
  for (const std::string& url : files.urls) {
    const BatchFileLocation location{url, target_.config().String("batch_config.storage.root")};
    ARROW_ASSIGN_OR_RAISE(const BatchFile file,
                          OpenBatchFile(location, files.format, target_.options().batch_stores));
    Input rows({streams_.plans(), start_time_, stream});
    rows.message_line = line;
    rows.place = file.name + ", ";
    ARROW_RETURN_NOT_OK(ReadAll(*file.lines, rows, never_stop));
  }
  return arrow::Status::OK();
}

}  // namespace sakia
