// Where a Singer target puts the records of one stream.
#pragma once

#include <any>
#include <atomic>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/status.h>

#include "sakia/config.h"
#include "sakia/format.h"
#include "sakia/record.h"

namespace sakia {

/// What a stream has stored in this run, for the closing summary.
struct Tally {
  int64_t written() const { return records - merged; }

  /// Counted by the target: records as their batch closes; then records and rejects once durable.
  std::atomic<int64_t> read = 0;
  std::atomic<int64_t> records = 0;
  std::atomic<int64_t> rejects = 0;
  /// Counted by the sink, if it likes: duplicates that it merged, and what it stored.
  std::atomic<int64_t> merged = 0;
  std::atomic<int64_t> objects = 0;
  std::atomic<int64_t> bytes = 0;
};

/// What one SCHEMA message says, after stream maps and flattening.
struct Stream {
  std::string name;
  /// What `StreamOptions::router` said of this sink's records; empty for the stream's own sink.
  std::string route;
  /// The JSON Schema of the records that the sink gets, with any `_sdc` columns.
  Value schema;
  /// As the tap sent it.
  Value original_schema;
  std::vector<std::string> key_properties;
  Config config;
  std::shared_ptr<Tally> tally;
};

/// Records of one stream, in input order, checked and converted.
class Batch : public Rows {
 public:
  virtual int64_t size() const = 0;
  /// When the first record was read.
  virtual Time start_time() const = 0;
  /// What `SinkOptions::partitioner` said of all these records.
  virtual const std::string& partition() const = 0;

  /// Records that were set aside, and the originals of values that the rows do not hold exactly,
  /// as JSON lines with `stream`, `line`, `field`, `reason`, `value` and `key_properties`.
  virtual Rows& rejects() = 0;
  virtual int64_t reject_count() const = 0;

  /// The sink's own, to pass something on from `SealBatch`.
  std::any context;
};

/// What a BATCH message says.
struct BatchFiles {
  std::string format;       ///< `jsonl` or `parquet`.
  std::string compression;  ///< May be empty.
  std::vector<std::string> urls;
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
  /// A batch closes at this many records: by default the setting `batch_size_rows`, or 10,000.
  std::optional<int64_t> max_size{};
  /// It also closes at this many bytes of input.
  int64_t max_bytes = std::numeric_limits<int64_t>::max();
  /// It also closes whenever the input pauses, and after each half megabyte or so.
  bool eager = false;
  DatetimeErrorTreatment datetime_error_treatment = DatetimeErrorTreatment::kError;
  Undeclared undeclared = Undeclared::kReject;
  /// If not empty, a last column of this name holds the time at which the batch is written.
  std::string write_time_column{};
  /// Runs after validation and flattening, and before the key properties are checked.
  Preprocessor preprocessor{};
  /// Keeps a batch open for each partition. Not for a stream that has a router.
  Router partitioner{};
  /// Lets `ProcessBatch` run for several batches at once, and so finish in any order.
  bool concurrent_batches = false;
  /// Sends BATCH messages to `ProcessBatchFiles`, unread, where no map, flattening or router
  /// applies. Otherwise each row of the files is handled as a RECORD.
  bool takes_batch_files = false;
};

/// Takes one stream under one SCHEMA, a batch at a time, and pays nothing per record. An error
/// from any call ends the run.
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
  const Config& config() const { return stream_.config; }
  const SinkOptions& options() const { return options_; }

  virtual arrow::Status Setup() { return arrow::Status::OK(); }

  /// Called as each batch closes, in the same order in every run. The place to number batches.
  /// The batch may have rejects alone.
  virtual arrow::Status SealBatch(Batch& /*batch*/) { return arrow::Status::OK(); }

  /// For a batch that has rejects, before its records. The default logs each as a warning.
  virtual arrow::Status ProcessRejects(Batch& batch);

  /// For a batch that has records. Returns once they are durable: a STATE may then be printed.
  virtual arrow::Status ProcessBatch(Batch& batch) = 0;

  /// See `SinkOptions::takes_batch_files`. Returns once the files' rows are durable.
  virtual arrow::Status ProcessBatchFiles(const BatchFiles& files);

  /// For an ACTIVATE_VERSION message. It closes no batch. The default warns.
  virtual arrow::Status ActivateVersion(int64_t version);

  /// After the last batch, at a new SCHEMA or at the end of the run; not after a failure.
  virtual arrow::Status CleanUp() { return arrow::Status::OK(); }

 private:
  const Stream stream_;
  const SinkOptions options_;
};

/// A sink that sees each record, and writes them a batch at a time.
class BatchSink : public Sink {
 public:
  struct Context {
    std::string batch_id;  ///< A UUID.
    Time batch_start_time;
    std::vector<std::string> records{};  ///< As JSON, unless `ProcessRecord` is overridden.
  };

  /// The options' form is ignored.
  explicit BatchSink(Stream stream, SinkOptions options = {});

  virtual arrow::Status StartBatch(Context& /*context*/) { return arrow::Status::OK(); }
  virtual arrow::Status ProcessRecord(const Value& record, Context& context);
  /// Returns once the batch is durable.
  virtual arrow::Status FinishBatch(Context& context) = 0;

  arrow::Status ProcessBatch(Batch& batch) final;
};

/// A sink that gets each record as soon as it has been read.
class RecordSink : public Sink {
 public:
  /// The options' form is ignored, and they are always eager.
  explicit RecordSink(Stream stream, SinkOptions options = {});

  virtual arrow::Status ProcessRecord(const Value& record) = 0;
  /// Called after some records. Once it returns they count as durable.
  virtual arrow::Status Flush() { return arrow::Status::OK(); }

  arrow::Status ProcessBatch(Batch& batch) final;
};

}  // namespace sakia
