// Says what became of each object of a `sakia put`, and of the run.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <arrow/result.h>

#include "sakia/error.h"
#include "sakia/put.h"

namespace sakia {

/// `Add` is called by one thread at a time; `ShouldStop` is safe on any.
class Report {
 public:
  Report(bool json, bool dry_run) : json_(json), dry_run_(dry_run) {}

  /// `outcome` is the object's size, negative if a dry run does not know it. `placement` is empty
  /// if the source got none. `echo` is printed if the object was stored.
  void Add(const std::string& source, const Placement& placement,
           const arrow::Result<int64_t>& outcome, std::string_view echo = "");

  /// Tells of each attempt to write, so that a store that refuses all is not asked for each object.
  void NoteWrite(const arrow::Status& status);
  /// After a signal, a closed stdout, or many failed writes in a row.
  bool ShouldStop() const;
  /// The outcome of an object that is not tried, because the run should stop.
  static arrow::Status Skipped() { return arrow::Status::Cancelled("not tried"); }

  /// Logs the summary. A failure has the kind that all failed objects share, if they do.
  arrow::Status Finish() const;

 private:
  void Show(std::string_view text);

  const bool json_;
  const bool dry_run_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  int64_t stored_ = 0;
  int64_t stored_bytes_ = 0;
  int64_t failed_ = 0;
  bool skipped_ = false;
  std::optional<ErrorKind> failure_kind_;
  arrow::Status output_;
  std::atomic<bool> output_failed_ = false;
  std::atomic<int> failed_in_a_row_ = 0;
  std::atomic<bool> gave_up_ = false;
};

}  // namespace sakia
