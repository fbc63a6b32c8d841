// A Singer target: messages in, batches to sinks, STATE out.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <arrow/result.h>

#include "sakia/config.h"
#include "sakia/sink.h"
#include "sakia/store.h"

namespace sakia {

struct TargetOptions {
  /// Calls to sinks that run at once. 0 means twice the cores, and at least 8.
  int max_parallelism = 0;
  /// Every open batch closes this often.
  std::chrono::duration<double> max_batch_age = std::chrono::minutes(5);
  /// Batches count as durable only once `Finish` has returned.
  bool durable_at_finish = false;
  /// For the stores that BATCH messages name.
  StoreOptions batch_stores{};
  /// If above 0, so many batches of under 1 MiB run at once, beside `max_parallelism` other calls.
  /// It suits sinks that spend most of such a batch's time waiting for an answer.
  int max_small_batches = 0;
};

/// What is done to a stream's records before a sink gets them.
struct StreamOptions {
  bool validate = true;
  /// Validation also checks `date-time`, `date`, `time`, `uuid`, `email`, `ipv4`, `ipv6`, `regex`.
  bool validate_formats = false;
  /// An invalid record goes to the rejects, and the run goes on.
  bool reject_invalid = false;
  /// Adds the `_sdc` columns.
  bool add_metadata = false;
  /// Gives each route a sink of its own, made at its first record. The stream's own sink takes the
  /// empty route, and its options hold for all.
  Router router{};
};

/// Parses, maps, validates and converts on all cores, cuts batches in input order, and prints each
/// STATE as soon as every record before it is durable. A subclass supplies the sinks.
class Target {
 public:
  enum class Ending : uint8_t { kEndOfInput, kStopped };

  explicit Target(Config config, TargetOptions options = {})
      : config_(std::move(config)), options_(std::move(options)) {}
  virtual ~Target() = default;

  const Config& config() const { return config_; }
  const TargetOptions& options() const { return options_; }

  /// Reads messages from one file descriptor to their end, writes STATE values to the other, and
  /// logs a summary. On bad input, closed batches are still written and open ones are dropped.
  arrow::Result<Ending> Listen(int input_fd, int state_fd);

  /// Makes `Listen` end after a whole line, with all that it has read written.
  /// Safe on any thread, and in a signal handler.
  void Stop() { stop_requested_ = true; }

  // These four are safe on any thread.

  /// Closes the open batches of one stream, or of all. The result is ready once they are durable,
  /// so a sink must not wait for it.
  std::future<arrow::Status> DrainOne(std::string stream) { return Drain(std::move(stream)); }
  std::future<arrow::Status> DrainAll() { return Drain(std::nullopt); }

  /// The stream's latest sink; `kRecordBeforeSchema` if it has none that is still in use.
  arrow::Result<std::shared_ptr<Sink>> GetSink(const std::string& stream,
                                               const std::string& route = {}) const;
  bool SinkExists(const std::string& stream, const std::string& route = {}) const {
    return GetSink(stream, route).ok();
  }

  /// Creates a sink, sets it up and registers it. `Listen` calls this.
  arrow::Result<std::shared_ptr<Sink>> AddSink(Stream stream);

  // The hooks. The thread that runs `Listen` calls them.

  /// Called at each new SCHEMA, with the name after stream maps. The default follows the settings.
  virtual StreamOptions OptionsFor(const std::string& stream) const;

  /// Called for a stream's first SCHEMA, for each one that differs from the one before, and for
  /// each route under it. The sinks that this replaces finish before it gets a batch.
  virtual arrow::Result<std::unique_ptr<Sink>> CreateSink(Stream stream) = 0;

  /// Called last, and only if the input was read to its end and every sink succeeded.
  virtual arrow::Status Finish() { return arrow::Status::OK(); }

 private:
  class Run;
  struct DrainRequest {
    std::optional<std::string> stream;
    std::promise<arrow::Status> done{};
  };

  std::future<arrow::Status> Drain(std::optional<std::string> stream);
  std::vector<DrainRequest> TakeDrainRequests(bool still_listening);

  const Config config_;
  const TargetOptions options_;
  std::atomic<bool> stop_requested_ = false;

  mutable std::mutex mutex_;
  bool listening_ = false;
  std::vector<DrainRequest> drain_requests_;
  std::map<std::pair<std::string, std::string>, std::weak_ptr<Sink>> sinks_;
};

/// A target whose every stream gets a `SinkType`.
template <typename SinkType>
class TargetOf : public Target {
 public:
  using Target::Target;

  arrow::Result<std::unique_ptr<Sink>> CreateSink(Stream stream) override {
    return std::make_unique<SinkType>(std::move(stream));
  }
};

}  // namespace sakia
