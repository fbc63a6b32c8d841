// The sinks of a plan, opened so that those in one place share one transaction.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <stop_token>
#include <string>

#include <arrow/result.h>

#include "pipeline/plan.h"
#include "pipeline/sink/sink.h"

namespace sakia::pipeline {

struct SinkContext {
  /// Nothing will be committed, so not even an empty file may be left.
  bool rehearsal = false;
  int64_t memory_bytes = 0;
  std::stop_token stop{};
  /// If given, it is set once a destination has committed, or may have.
  std::atomic<bool>* committed = nullptr;
};

/// Use it from one thread at a time.
class Destinations {
 public:
  /// Borrows `plan`.
  static arrow::Result<std::unique_ptr<Destinations>> Open(const Plan& plan,
                                                           const SinkContext& context);

  Sink& sink(const SinkPlan& plan) const { return *sinks_.at(&plan).sink; }
  /// Equal for sinks with one target. Runs that take their locks in this order do not deadlock.
  const std::string& address(const SinkPlan& plan) const { return sinks_.at(&plan).address; }

  /// Runs `work` in a transaction of each destination, and commits them if it succeeds, unless this
  /// is a rehearsal. Each keeps its own ledger, so it does no harm if only some commit.
  arrow::Status Transact(const std::function<arrow::Status()>& work);

 private:
  struct OpenSink {
    std::string address;
    std::unique_ptr<Sink> sink;
  };

  arrow::Status BeginWorkAndCommit(const std::function<arrow::Status()>& work);

  SinkContext context_;
  std::map<std::string, std::unique_ptr<Destination>> destinations_;
  std::map<const SinkPlan*, OpenSink> sinks_;
};

// One for each kind of place. Only PostgreSQL's does any I/O before it is used.
using DestinationResult = arrow::Result<std::unique_ptr<Destination>>;
DestinationResult OpenDestination(const PostgresSink& place, const SinkContext& context);
DestinationResult OpenDestination(const DuckDbSink& place, const SinkContext& context);
DestinationResult OpenDestination(const ObjectSink& place, const SinkContext& context);
DestinationResult OpenDestination(const TerminalSink& place, const SinkContext& context);

}  // namespace sakia::pipeline
