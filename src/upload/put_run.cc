#include "upload/put_run.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/allocator.h"
#include "base/guard.h"
#include "base/progress.h"
#include "base/stop_signals.h"
#include "sakia/error.h"
#include "sakia/log.h"
#include "store/environment.h"
#include "upload/input.h"
#include "upload/job_queue.h"
#include "upload/records.h"
#include "upload/report.h"
#include "upload/sources.h"

namespace sakia {
namespace {

/// Enough to keep a store that is 30 ms away busy with small objects.
constexpr int kObjectsAtOnce = 128;
constexpr int64_t kBytesInFlight = 96 << 20;
constexpr int64_t kUnknownSize = -1;

class PutRun {
 public:
  PutRun(const PutRequest& request, Putter putter, std::optional<int64_t> total_bytes)
      : request_(request),
        putter_(std::move(putter)),
        report_(request.json, request.dry_run),
        progress_(std::make_unique<Progress>(Progress::Unit::kBytes, total_bytes)),
        queue_(std::make_unique<JobQueue>(request.concurrency.value_or(kObjectsAtOnce),
                                          memory_bytes())) {}

  /// `source` outlives the run.
  void AddSource(const Source& source) {
    const auto placement = putter_.PlaceStream(source.name);
    const auto run = [this, &source, placement]() -> arrow::Result<int64_t> {
      ARROW_RETURN_NOT_OK(source.unreadable & placement.status());
      if (request_.dry_run) return source.size.value_or(kUnknownSize);
      return report_.ShouldStop() ? Report::Skipped() : Upload(source, *placement);
    };
    queue_->Submit(
        {.key = source.name,
         .memory_bytes = source.size.value_or(memory_bytes()),
         .on_this_thread = !source.size || request_.tee || request_.dry_run,
         .run = run,
         .report = [this, &source, place = placement.ValueOr(Placement())](const auto& outcome) {
           report_.Add(source.path, place, outcome);
         }});
  }

  arrow::Status AddRecords() {
    ARROW_ASSIGN_OR_RAISE(const auto input, Input::Open("-"));
    LineReader lines(*input);
    while (true) {
      ARROW_ASSIGN_OR_RAISE(std::optional<std::string> line, lines.Next());
      if (!line) return arrow::Status::OK();
      // This record is reported as skipped, so the run cannot pass for complete.
      const bool last = report_.ShouldStop();
      AddRecord(*std::move(line), lines.line_number());
      if (last) return arrow::Status::OK();
    }
  }

  arrow::Status Finish() {
    queue_.reset();
    progress_.reset();
    return report_.Finish();
  }

 private:
  int64_t memory_bytes() const {
    return request_.options.store.part_bytes * request_.options.store.parts_in_flight;
  }

  arrow::Result<int64_t> Upload(const Source& source, const Placement& placement) {
    ARROW_ASSIGN_OR_RAISE(const auto input, request_.command.empty()
                                                ? Input::Open(source.path)
                                                : Input::Run(request_.command));
    if (input->size() && request_.paths == std::vector<std::string>{"-"})
      progress_->SetTotal(input->size().value_or(0));
    input->Observe([this](std::string_view piece) {
      progress_->Add(std::ssize(piece));
      return request_.tee ? Print(piece) : arrow::Status::OK();
    });
    auto size = putter_.Write(placement, *input, input->size());
    report_.NoteWrite(size.status());
    return size;
  }

  void AddRecord(std::string line, int64_t number) {
    auto record = ParseRecord(line);
    const auto placement = record.ok() ? putter_.PlaceText(*record) : record.status();
    const Placement place = placement.ValueOr(Placement());
    line += '\n';
    Job job{.key = place.key,
            .memory_bytes = 3 * std::ssize(line),  // The line, its value, and the request's copy.
            .on_this_thread = request_.dry_run};
    job.run = [this, placement,
               value = std::move(record).ValueOr(TextRecord()).value]() -> arrow::Result<int64_t> {
      ARROW_RETURN_NOT_OK(placement);
      if (request_.dry_run) return std::ssize(value);
      if (report_.ShouldStop()) return Report::Skipped();
      auto size = putter_.Write(*placement, value);
      report_.NoteWrite(size.status());
      progress_->Add(std::ssize(value));
      return size;
    };
    job.report = [this, place, number, line = std::move(line)](const auto& outcome) {
      report_.Add("line " + std::to_string(number), place, outcome, line);
    };
    queue_->Submit(std::move(job));
  }

  const PutRequest& request_;
  const Putter putter_;
  Report report_;
  std::unique_ptr<Progress> progress_;
  std::unique_ptr<JobQueue> queue_;  ///< Last, so that its jobs end first.
};

arrow::Status Usage(std::string message) {
  return MakeError(ErrorKind::kConfig, std::move(message));
}

/// Leaves only the sources in `request.paths`.
arrow::Status ReadDestination(PutRequest& request) {
  if (!request.config_file.empty()) return request.options.ReadConfigFile(request.config_file);
  if (request.paths.empty()) return Usage("give a DEST, or --config; see `sakia put --help`");
  const std::string destination = std::move(request.paths.back());
  request.paths.pop_back();
  if (destination == "-") return Usage("DEST comes last, and cannot be -");
  return request.options.SetDestination(destination);
}

arrow::Result<Sources> FindSources(const PutRequest& request) {
  const auto from_stdin = std::ranges::count(request.paths, "-");
  if (!request.command.empty()) {
    if (request.records || !request.paths.empty())
      return Usage("a COMMAND is the only source; give no SOURCE and no --records with it");
    return Sources{.all = {{request.command.front(), request.name}}};
  }
  if (request.records) {
    if (from_stdin < std::ssize(request.paths))
      return Usage("--records reads stdin; give no other SOURCE");
    return Sources();
  }
  if (request.paths.empty()) return Usage("give a SOURCE: a file, a folder, or - for stdin");
  if (from_stdin > 1) return Usage("stdin can be a SOURCE only once");
  if (from_stdin == 0 && !request.name.empty())
    return Usage("--name is for stdin or a COMMAND; a file keeps its own name");
  return Sources::Find(request.paths, request.name);
}

/// Settles that each source gets a key of its own.
arrow::Status FitKey(const Sources& sources, PutRequest& request) {
  PutOptions& options = request.options;
  if (!options.key_is_folder()) {
    if (request.paths.size() > 1)
      return Usage("several sources need a folder to go to; end DEST, or Key, with a slash");
    if (sources.has_folder) options.key += '/';
    return arrow::Status::OK();
  }
  if (std::ranges::any_of(
          sources.all, [](const Source& source) { return source.name.empty() && !source.size; })) {
    return Usage("the destination is a folder, so the object needs a name; give --name");
  }
  return request.paths.size() > 1 ? sources.CheckNamesDiffer() : arrow::Status::OK();
}

arrow::Status Run(PutRequest& request) {
  ARROW_RETURN_NOT_OK(ReadDestination(request));
  ARROW_ASSIGN_OR_RAISE(const Sources sources, FindSources(request));
  ARROW_RETURN_NOT_OK(FitKey(sources, request));

  const StopSignals signals({.hangup = true, .break_calls = true});
  StoreOptions& store = request.options.store;
  store.stop = signals.token();
  store.parts_in_flight = request.concurrency.value_or(static_cast<int>(
      std::max<int64_t>(2, kBytesInFlight / std::max<int64_t>(1, store.part_bytes))));
  ARROW_ASSIGN_OR_RAISE(Putter putter, Putter::Make(request.options));

  PutRun run(request, std::move(putter), sources.TotalBytes());
  for (const Source& source : sources.all) run.AddSource(source);
  const arrow::Status reading = request.records ? run.AddRecords() : arrow::Status::OK();
  return reading & run.Finish();
}

}  // namespace

int RunPut(PutRequest request) {
  TuneAllocator();
  ConfigureLog("sakia", FirstSet({GetEnv("SAKIA_LOGLEVEL"), GetEnv("LOGLEVEL")}));
  const arrow::Status status = Guard([&] { return Run(request); });
  if (status.ok()) return 0;
  Log(LogLevel::kCritical, status.message());
  return StopSignals::Received() != 0 ? 128 + StopSignals::Received() : ExitCode(status);
}

}  // namespace sakia
