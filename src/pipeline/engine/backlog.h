// What is left to do: a flow's listing, compared with the ledgers of its sinks.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "pipeline/run.h"
#include "pipeline/sink/destinations.h"
#include "pipeline/source/object_set.h"

namespace sakia::pipeline {

/// All lists ascend.
struct SinkBacklog {
  Indexes pending;
  Indexes to_adopt;  ///< Done by Pramen's word, and not in the ledger yet.
  std::string renamed_from;
};

struct Backlog {
  /// Borrows `flow`. Its objects are all pending until `Consult`.
  static arrow::Result<Backlog> List(const Flow& flow, const std::optional<Shard>& shard,
                                     const std::stop_token& stop);

  /// Reads the ledgers and Pramen's store, and changes neither.
  arrow::Status Consult(const Destinations& destinations, const std::stop_token& stop);

  /// Those that some sink needs.
  Indexes Pending() const;
  ObjectCounts Counts() const;

  const Flow* flow = nullptr;
  std::unique_ptr<ObjectSet> objects;
  std::map<const SinkPlan*, SinkBacklog> sinks;
  std::vector<ObjectState> states;
  bool consulted = false;  ///< Whether a ledger had a say.
};

/// The sinks of a plan, and the listing of each flow.
struct Site {
  static arrow::Result<Site> Open(const Plan& plan, const SinkContext& context,
                                  const std::optional<Shard>& shard);

  std::unique_ptr<Destinations> destinations;
  std::vector<Backlog> backlogs;
};

}  // namespace sakia::pipeline
