// The way of a source's rows, through a chain of queries, into one sink.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <arrow/result.h>

#include "base/progress.h"
#include "pipeline/engine/backlog.h"
#include "pipeline/engine/bound_chain.h"
#include "pipeline/engine/chains.h"
#include "pipeline/sink/sink.h"
#include "pipeline/source/source_table.h"

namespace sakia::pipeline {

/// One load along a route, and what came of it, whether or not it worked.
struct Trip {
  Reading reading{};
  SinkSummary written{};
  int64_t rows_in = 0;
  std::optional<int64_t> failed_row{};  ///< Among those that the sink was given.
  bool query_failed = false;
};

class Route {
 public:
  /// Borrows all but `purposes`, which are the sink's.
  Route(const Backlog& backlog, const SinkPlan& plan, const Chain& chain, SinkTraits traits,
        PurposeOf purposes);

  const Backlog& backlog() const { return backlog_; }
  const SinkPlan& plan() const { return plan_; }
  const Indexes& pending() const { return backlog_.sinks.at(&plan_).pending; }
  const SourceTable& table() const { return table_; }

  /// Finds the columns of the pending objects, and checks the queries against them. With
  /// `Extent::kStart`, a load may still meet another column or a wider type, and then fails.
  arrow::Status Prepare(Reader::Extent extent, LazySession& session);

  /// Loads `trip.reading.objects`, in the transaction that `sink` is in. A dry run reads no row.
  /// Safe on any thread, with a sink and a session of its own.
  arrow::Status Load(Trip& trip, Sink& sink, LazySession& session, bool dry_run) const;

  /// Adds to the failure of `trip` the object that caused it, where that can be found. It reads the
  /// objects again, at most about once, so that loads that work keep no track of origins.
  arrow::Status Blame(const arrow::Status& failure, const Trip& trip, LazySession& session) const;

 private:
  Indexes InArrivalOrder(Indexes objects) const;
  arrow::Status Survey(const Indexes& objects, Reader::Extent extent);
  arrow::Status Bind(LazySession& session) const;
  arrow::Status ExplainColumns(const arrow::Status& failure) const;
  /// No object has a column, so nothing tells a wrong name from a right one, or gives a type.
  bool IsBlind() const { return table_.names_seen().empty(); }
  arrow::Status LoadBlind(Trip& trip, Sink& sink, LazySession& session) const;
  arrow::Result<sql::Batches> Open(const BoundChain& bound, Trip& trip) const;
  arrow::Status Deliver(const sql::Batches& rows, Trip& trip, Sink& sink, Delivery delivery) const;

  const Backlog& backlog_;
  const SinkPlan& plan_;
  const Chain& chain_;
  const SinkTraits traits_;
  SourceTable table_;
};

}  // namespace sakia::pipeline
