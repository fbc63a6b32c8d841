// A Singer target: messages in, batches to sinks, STATE out.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <arrow/result.h>

#include "sakia/config.h"
#include "sakia/sink.h"

namespace sakia {

struct TargetOptions {
  /// Calls to sinks that run at once. 0 means twice the cores, and at least 8.
  int max_parallelism = 0;
  /// Every open batch closes this often.
  std::chrono::duration<double> max_batch_age = std::chrono::minutes(5);
  /// Batches count as durable only once `Finish` has returned.
  bool durable_at_finish = false;
};

/// Parses, validates and converts on all cores, cuts batches in input order, and prints each STATE
/// as soon as every record before it is durable. A subclass supplies the sinks.
class Target {
 public:
  enum class Ending : uint8_t { kEndOfInput, kStopped };

  explicit Target(Config config, TargetOptions options = {})
      : config_(std::move(config)), options_(options) {}
  virtual ~Target() = default;

  const Config& config() const { return config_; }
  const TargetOptions& options() const { return options_; }

  /// Reads messages from one file descriptor to their end, writes STATE values to the other, and
  /// logs a summary. On bad input, closed batches are still written and open ones are dropped.
  arrow::Result<Ending> Listen(int input_fd, int state_fd);

  /// Makes `Listen` end after a whole line, with all that it has read written.
  /// Safe on any thread, and in a signal handler.
  void Stop() { stop_requested_ = true; }

  /// Called for a stream's first SCHEMA, and for each one that differs from the one before.
  virtual arrow::Result<std::unique_ptr<Sink>> CreateSink(Stream stream) = 0;

  /// Called last, and only if the input was read to its end and every sink succeeded.
  virtual arrow::Status Finish() { return arrow::Status::OK(); }

 private:
  const Config config_;
  const TargetOptions options_;
  std::atomic<bool> stop_requested_ = false;
};

/// What the command line needs to know of a target.
struct TargetDefinition {
  std::string name;  ///< Such as `target-s3`; its environment variables start `TARGET_S3_`.
  std::string version;
  std::string description;
  std::string settings_schema;  ///< See `Config`.
  std::function<arrow::Result<std::unique_ptr<Target>>(Config)> make;
};

/// All of a target's `main`: flags, settings, logging and signals. Returns the exit status.
/// `command` is what the user typed to get here, and `arguments` is what followed it.
int RunTargetCli(const TargetDefinition& definition, const std::string& command,
                 std::vector<std::string> arguments);

}  // namespace sakia
