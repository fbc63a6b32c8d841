// Loads what is pending: in one transaction, or in groups of objects over several connections.
#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include <arrow/status.h>

#include "base/progress.h"
#include "pipeline/engine/backlog.h"
#include "pipeline/engine/chains.h"
#include "pipeline/engine/groups.h"
#include "pipeline/engine/route.h"
#include "pipeline/run.h"

namespace sakia::pipeline {

class Job {
 public:
  /// Borrows all of these. `summary` has a place for each flow and sink, and gets what commits.
  Job(const Plan& plan, const RunOptions& options, const SinkContext& context, Site& site,
      const Chains& chains, LazySession& session, RunSummary& summary)
      : plan_(plan),
        options_(options),
        context_(context),
        site_(site),
        chains_(chains),
        session_(session),
        summary_(summary) {}

  arrow::Status Run();

 private:
  /// One route's part in one transaction.
  struct Leg {
    const Route* route;
    std::unique_ptr<Trip> trip;
  };

  arrow::Status MakeRoutes();
  /// Before the load, so that it commits even when nothing is pending.
  arrow::Status PrepareLedgers();
  arrow::Status Attempt();
  /// Surveys all objects, and says whether the last failure may have come from not having done so.
  arrow::Result<bool> LearnAllTypes();
  int Connections() const;
  /// Takes groups until none is left, or one has failed.
  arrow::Status Work(Destinations& destinations, LazySession& session);
  std::vector<Leg> LegsOf(const Group& group);
  static arrow::Status Claim(std::vector<Leg>& legs, const Destinations& destinations);
  arrow::Status Load(std::vector<Leg>& legs, const Destinations& destinations,
                     LazySession& session);
  void Count(const std::vector<Leg>& legs);

  const Plan& plan_;
  const RunOptions& options_;
  const SinkContext& context_;
  Site& site_;
  const Chains& chains_;
  LazySession& session_;
  RunSummary& summary_;

  std::deque<Route> routes_;
  std::vector<Group> groups_;
  std::optional<Progress> progress_;
  std::atomic<size_t> next_group_ = 0;

  std::mutex mutex_;  ///< For what follows, and for `summary_`.
  arrow::Status failure_;
  std::optional<Leg> failed_leg_;
};

}  // namespace sakia::pipeline
