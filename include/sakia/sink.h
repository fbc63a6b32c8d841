// Where a Singer target puts the records of one stream.
#pragma once

#include <any>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/status.h>

#include "sakia/format.h"

namespace sakia {

/// What a stream has stored in this run, for the closing summary.
struct Tally {
  /// Counted by the target, once they are durable.
  std::atomic<int64_t> records = 0;
  std::atomic<int64_t> rejects = 0;
  /// Counted by the sink.
  std::atomic<int64_t> objects = 0;
  std::atomic<int64_t> bytes = 0;
};

/// What one SCHEMA message says.
struct Stream {
  std::string name;
  /// JSON Schema text, with the `_sdc` columns if the settings add them.
  std::string schema;
  std::vector<std::string> key_properties;
  std::shared_ptr<Tally> tally;
};

/// Consecutive records of one stream, checked and converted. Never empty.
class Batch : public Rows {
 public:
  using Time = std::chrono::sys_time<std::chrono::microseconds>;

  virtual int64_t size() const = 0;
  /// When the first record was read.
  virtual Time start_time() const = 0;

  /// The originals of the values that the rows do not hold exactly, as JSON lines with `stream`,
  /// `line`, `field`, `reason`, `value` and `key_properties`. A sink should store them too.
  virtual Rows& rejects() = 0;
  virtual int64_t reject_count() const = 0;

  /// The sink's own, to pass something from `SealBatch` to `ProcessBatch`.
  std::any context;
};

/// What becomes of a top-level property that the SCHEMA does not declare, in Arrow rows.
/// JSON rows keep it, and CSV rows leave it to the rejects.
enum class Undeclared : uint8_t {
  kReject,
  kInferPerBatch,  ///< It gets a column that holds all its values in that batch exactly.
  kKeepFirstType,  ///< It gets a column of its first value's type; what does not fit is rejected.
};

struct SinkOptions {
  RowForm form = RowForm::kArrow;
  /// A batch closes at this many records, or at this many bytes of input.
  int64_t max_size = 10'000;
  int64_t max_bytes = std::numeric_limits<int64_t>::max();
  DatetimeErrorTreatment datetime_error_treatment = DatetimeErrorTreatment::kError;
  Undeclared undeclared = Undeclared::kReject;
  /// If not empty, a last column of this name holds the time at which the batch is written.
  std::string write_time_column{};
  /// Lets `ProcessBatch` run for several batches at once, and so finish in any order.
  bool concurrent_batches = false;
};

/// Takes one stream under one SCHEMA, a batch at a time. An error from any call ends the run.
///
/// `Setup` and `SealBatch` are called by the thread that reads the input, and should be quick.
/// The rest are called by workers: in input order and one at a time, even across the sinks that a
/// stream has in turn, but for what `concurrent_batches` allows.
class Sink {
 public:
  explicit Sink(Stream stream, SinkOptions options = {})
      : stream_(std::move(stream)), options_(std::move(options)) {}
  virtual ~Sink() = default;

  const Stream& stream() const { return stream_; }
  const SinkOptions& options() const { return options_; }

  virtual arrow::Status Setup() { return arrow::Status::OK(); }

  /// Called as each batch closes, in the same order in every run. The place to number batches.
  virtual arrow::Status SealBatch(Batch& /*batch*/) { return arrow::Status::OK(); }

  /// Returns once the batch is durable: the STATE after it may then be printed.
  virtual arrow::Status ProcessBatch(Batch& batch) = 0;

  /// For an ACTIVATE_VERSION message. It closes no batch. The default warns.
  virtual arrow::Status ActivateVersion(int64_t version);

  /// After the last batch, at a new SCHEMA or at the end of the run; not after a failure.
  virtual arrow::Status CleanUp() { return arrow::Status::OK(); }

 private:
  const Stream stream_;
  const SinkOptions options_;
};

/// A sink that pays for a call per record.
class RecordSink : public Sink {
 public:
  /// The options' form is ignored.
  explicit RecordSink(Stream stream, SinkOptions options = {});

  /// `record` is a JSON object, and lasts for this call only.
  virtual arrow::Status ProcessRecord(std::string_view record) = 0;

  arrow::Status ProcessBatch(Batch& batch) override;
};

}  // namespace sakia
