#include "upload/report.h"

#include <algorithm>
#include <format>

#include <nlohmann/json.hpp>

#include "base/progress.h"
#include "base/stop_signals.h"
#include "sakia/log.h"
#include "upload/input.h"

namespace sakia {
namespace {

constexpr int kMaxFailedInARow = 20;

const char* StatusName(const arrow::Status& status, bool dry_run) {
  if (status.ok()) return dry_run ? "planned" : "stored";
  if (status.IsCancelled()) return "skipped";
  return KindOf(status) == ErrorKind::kAlreadyExists ? "exists" : "failed";
}

std::string JsonLine(const std::string& source, const Placement& placement,
                     const arrow::Result<int64_t>& outcome, bool dry_run) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const Json line = {{"status", StatusName(outcome.status(), dry_run)},
                     {"source", source},
                     {"url", or_null(placement.url)},
                     {"bytes", outcome.ok() && *outcome >= 0 ? Json(*outcome) : Json()},
                     {"content_type", or_null(placement.content_type)},
                     {"error", or_null(outcome.status().message())}};
  // A file's name need not be UTF-8.
  return line.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string Objects(int64_t count) {
  return std::format("{} object{}", count, count == 1 ? "" : "s");
}

}  // namespace

void Report::Add(const std::string& source, const Placement& placement,
                 const arrow::Result<int64_t>& outcome, std::string_view echo) {
  if (json_) Show(JsonLine(source, placement, outcome, dry_run_));
  if (outcome.ok()) {
    ++stored_;
    stored_bytes_ += std::max<int64_t>(0, *outcome);
    if (!dry_run_) Show(echo);
    if (dry_run_ && !json_)
      Show(std::format("would store {} as {} ({})\n", source, placement.url,
                       placement.content_type));
  } else if (outcome.status().IsCancelled()) {
    skipped_ = true;
  } else {
    ++failed_;
    const ErrorKind kind = KindOf(outcome.status());
    failure_kind_ = failure_kind_.value_or(kind) == kind ? kind : ErrorKind::kOther;
    Log(LogLevel::kError, source + ": " + outcome.status().message());
  }
}

void Report::Show(std::string_view text) {
  if (output_.ok()) output_ = Print(text);
  output_failed_ = !output_.ok();
}

void Report::NoteWrite(const arrow::Status& status) {
  if (status.ok() || KindOf(status) == ErrorKind::kAlreadyExists) {
    failed_in_a_row_ = 0;
  } else if (++failed_in_a_row_ >= kMaxFailedInARow) {
    gave_up_ = true;
  }
}

bool Report::ShouldStop() const {
  return gave_up_ || output_failed_ || StopSignals::Received() != 0;
}

arrow::Status Report::Finish() const {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  const std::string summary =
      std::format("{} {}, {}, in {:.1f} s", dry_run_ ? "would store" : "stored", Objects(stored_),
                  FormatBytes(static_cast<double>(stored_bytes_)), elapsed.count());
  if (failed_ == 0 && !skipped_) {
    Log(LogLevel::kInfo, summary);
    return output_;
  }
  ARROW_RETURN_NOT_OK(InContext(summary, StopSignals::Check() & output_));
  return Error(failure_kind_.value_or(ErrorKind::kOther), summary, "; ", Objects(failed_),
               " failed", gave_up_ ? ", so many in a row that any others were not tried" : "");
}

}  // namespace sakia
