// The engine: runs a `Plan`, and reads and edits its ledgers.
//
// It logs, and only a terminal sink prints to stdout. No message or summary holds a secret.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "pipeline/plan.h"

namespace sakia::pipeline {

/// The objects whose key hashes to `index`, from 0 to `count` - 1.
struct Shard {
  int64_t index = 0;
  int64_t count = 1;
};

struct RunOptions {
  /// Loads only this many source rows, consults no checkpoint, and rolls back.
  std::optional<int64_t> smoke_rows{};
  /// Lists, consults the ledgers, checks the SQL against the tables, and changes nothing.
  bool dry_run = false;
  /// Goes on though the objects are in the table under another pipeline's name.
  bool load_all = false;
  std::optional<Shard> shard{};
  /// A request rolls back, and the run fails with `StatusCode::Cancelled`.
  std::stop_token stop{};
};

struct ObjectCounts {
  int64_t listed = 0;  ///< Those that the source and the shard select.
  int64_t pending = 0;
  int64_t pending_bytes = 0;
  int64_t changed = 0;   ///< Done in another version. Pending too, unless `OnChanged::kSkip`.
  int64_t skipped = 0;   ///< Hidden, empty, excluded, or with another extension.
  int64_t left_out = 0;  ///< In folders that a source that is not recursive does not enter.
};

struct SinkSummary {
  std::string id{};
  std::string target{};  ///< `schema.table`, a folder's URL, or `terminal`.
  int64_t rows = 0;
  int64_t rows_stored = 0;  ///< Fewer than `rows` when an upsert merges them.
  int64_t batches = 0;
  int64_t bytes = 0;  ///< Of Arrow memory.
};

struct FlowSummary {
  std::string name{};
  bool checkpointed = false;
  ObjectCounts objects{};
  /// Fewer than `objects.pending` when a racing run took some. In a dry run, 0.
  int64_t objects_loaded = 0;
  int64_t rows_in = 0;
  std::vector<SinkSummary> sinks{};
  /// The checkpoint has every object, so no sink was written to.
  bool nothing_to_do = false;
};

struct RunSummary {
  std::vector<FlowSummary> flows{};  ///< As in the plan.
  std::chrono::duration<double> elapsed{};
};

/// Under `Commit::kObject`, a failure's message says how much stays committed.
arrow::Result<RunSummary> Run(const Plan& plan, const RunOptions& options);

/// Checks all of the SQL that can be checked without a store or a database. `Run` does so too.
arrow::Status CheckQueries(const Plan& plan);

enum class ObjectState : uint8_t { kLoaded, kPending, kChanged };

struct ObjectStatus {
  std::string url{};
  int64_t size = 0;
  ObjectState state = ObjectState::kPending;  ///< `kLoaded` only if every sink has it.
};

struct FlowStatus {
  std::string name{};
  bool checkpointed = false;  ///< If not, every object is pending.
  ObjectCounts counts{};
  std::vector<ObjectStatus> objects{};  ///< In key order.
};

/// Changes nothing.
arrow::Result<std::vector<FlowStatus>> Inspect(const Plan& plan, const std::stop_token& stop);

struct EditOptions {
  /// Chooses listed objects by their key below the source's folder, or by their whole URL. It may
  /// hold `*`, `**` and `?`. One that matches nothing is an error.
  std::string pattern{};
  /// Gets the URLs that match, before anything changes. A failure ends the edit.
  std::function<arrow::Status(const std::vector<std::string>& urls)> confirm{};
  std::stop_token stop{};
};

/// Records objects as done without loading them. Returns the URLs that match.
arrow::Result<std::vector<std::string>> Mark(const Plan& plan, const EditOptions& options);

/// Makes objects pending again, and leaves their rows. Returns the URLs that match.
arrow::Result<std::vector<std::string>> Reset(const Plan& plan, const EditOptions& options);

}  // namespace sakia::pipeline
