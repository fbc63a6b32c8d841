#include "pipeline/engine/job.h"

#include <algorithm>
#include <format>
#include <future>
#include <map>
#include <utility>

#include <arrow/type.h>

#include "base/guard.h"
#include "base/worker_pool.h"
#include "sakia/error.h"
#include "sakia/log.h"

namespace sakia::pipeline {
namespace {

bool MayComeFromData(const arrow::Status& status) {
  return !status.IsCancelled() && !MayPass(status);
}

}  // namespace

arrow::Status Job::Run() {
  ARROW_RETURN_NOT_OK(MakeRoutes());
  if (!context_.rehearsal) ARROW_RETURN_NOT_OK(PrepareLedgers());
  if (routes_.empty()) return arrow::Status::OK();
  const bool in_groups = plan_.runtime.commit == Commit::kObject && !context_.rehearsal;
  groups_ = in_groups ? CutIntoGroups(site_.backlogs, Connections()) : std::vector<Group>(1);

  arrow::Status status = Attempt();
  if (!status.ok() && MayComeFromData(status)) {
    ARROW_ASSIGN_OR_RAISE(const bool worth_a_retry, LearnAllTypes());
    if (worth_a_retry) status = Attempt();
  }
  if (status.ok() || !failed_leg_ || !MayComeFromData(status)) return status;
  return failed_leg_->route->Blame(status, *failed_leg_->trip, session_);
}

arrow::Status Job::MakeRoutes() {
  // What cannot be taken back must not be written with types that may prove wrong.
  bool types_first = false;
  for (const Backlog& backlog : site_.backlogs) {
    for (const SinkPlan& plan : backlog.flow->sinks) {
      if (backlog.consulted && plan.mode != SinkMode::kOverwrite &&
          backlog.sinks.at(&plan).pending.empty()) {
        continue;
      }
      Sink& sink = site_.destinations->sink(plan);
      SinkTraits traits = sink.traits();
      traits.per_object &= !context_.rehearsal;
      types_first |= !traits.takes_back || traits.per_object;
      if (plan_.runtime.commit == Commit::kObject && !context_.rehearsal) {
        ARROW_ASSIGN_OR_RAISE(const bool exists, sink.Exists());
        types_first |=
            !exists || plan.add_columns || std::holds_alternative<ObjectSink>(plan.place);
      }
      ARROW_ASSIGN_OR_RAISE(PurposeOf purposes, sink.Purposes());
      routes_.emplace_back(backlog, plan, chains_.at(&plan), traits, std::move(purposes));
    }
  }
  const auto extent = types_first ? Reader::Extent::kAll : Reader::Extent::kStart;
  for (Route& route : routes_) ARROW_RETURN_NOT_OK(route.Prepare(extent, session_));
  return arrow::Status::OK();
}

arrow::Status Job::PrepareLedgers() {
  for (const Backlog& backlog : site_.backlogs) {
    for (const SinkPlan& plan : backlog.flow->sinks) {
      const SinkBacklog& own = backlog.sinks.at(&plan);
      Ledger* ledger = site_.destinations->sink(plan).ledger();
      const bool loads = !own.pending.empty() || plan.mode == SinkMode::kOverwrite;
      if (!ledger || (!loads && own.to_adopt.empty())) continue;
      ARROW_RETURN_NOT_OK(ledger->Create());
      if (own.to_adopt.empty()) continue;
      ARROW_RETURN_NOT_OK(site_.destinations->Transact([&] {
        return ledger->Record(backlog.objects->Ids(own.to_adopt), EntryState::kAdopted);
      }));
    }
  }
  return arrow::Status::OK();
}

arrow::Result<bool> Job::LearnAllTypes() {
  if (!failed_leg_ || failed_leg_->route->table().is_proven()) return false;
  const std::shared_ptr<arrow::Schema> guess = failed_leg_->route->table().schema();
  for (Route& route : routes_) {
    if (route.table().is_proven()) continue;
    ARROW_RETURN_NOT_OK(route.Prepare(Reader::Extent::kAll, session_));
  }
  if (!failed_leg_->trip->reading.failed && failed_leg_->route->table().schema()->Equals(*guess)) {
    return false;
  }
  Log(LogLevel::kInfo, "later objects have more columns or wider types; starting over with them");
  return true;
}

int Job::Connections() const {
  const bool concurrent = std::ranges::all_of(routes_, [&](const Route& route) {
    return site_.destinations->sink(route.plan()).traits().concurrent;
  });
  return concurrent ? plan_.runtime.connections.value_or(std::clamp(UsableCores(), 2, 4)) : 1;
}

arrow::Status Job::Attempt() {
  failure_ = {};
  failed_leg_.reset();
  next_group_ = 0;
  int64_t bytes = 0;
  for (const Route& route : routes_) bytes += route.backlog().objects->BytesOf(route.pending());
  progress_.emplace(Progress::Unit::kBytes, bytes);

  const auto note = [this](const arrow::Status& status) {
    const std::scoped_lock lock(mutex_);
    failure_ &= status;
  };
  std::vector<std::jthread> others;
  for (int64_t i = 1; i < std::min<int64_t>(Connections(), std::ssize(groups_)); ++i) {
    others.emplace_back([&] {
      note(Guard([this]() -> arrow::Status {
        LazySession session(plan_.runtime, context_.stop);
        ARROW_ASSIGN_OR_RAISE(const auto destinations, Destinations::Open(plan_, context_));
        return Work(*destinations, session);
      }));
    });
  }
  note(Work(*site_.destinations, session_));
  others.clear();
  progress_.reset();
  return failure_;
}

arrow::Status Job::Work(Destinations& destinations, LazySession& session) {
  for (size_t next = next_group_++; next < groups_.size(); next = next_group_++) {
    Group& group = groups_[next];
    if (group.committed) continue;
    if (const std::scoped_lock lock(mutex_); !failure_.ok()) break;
    std::vector<Leg> legs = LegsOf(group);
    ARROW_RETURN_NOT_OK(destinations.Transact([&] {
      if (!context_.rehearsal) ARROW_RETURN_NOT_OK(Claim(legs, destinations));
      ARROW_RETURN_NOT_OK(Load(legs, destinations, session));
      return CheckNotStopped(context_.stop);
    }));
    group.committed = true;
    Count(legs);
  }
  return arrow::Status::OK();
}

std::vector<Job::Leg> Job::LegsOf(const Group& group) {
  std::vector<Leg> legs;
  for (const Route& route : routes_) {
    if (group.backlog && group.backlog != &route.backlog()) continue;
    Reading& reading = legs.emplace_back(&route, std::make_unique<Trip>()).trip->reading;
    reading.max_rows = options_.smoke_rows.value_or(INT64_MAX);
    reading.progress = progress_ ? &*progress_ : nullptr;
    reading.stop = context_.stop;
    if (!group.backlog) reading.objects = route.pending();
    std::ranges::copy_if(group.objects, std::back_inserter(reading.objects),
                         [&](size_t i) { return std::ranges::binary_search(route.pending(), i); });
    if (group.backlog && reading.objects.empty()) legs.pop_back();
  }
  return legs;
}

// Every run claims in one order, and before it loads, so that racing runs wait and do not deadlock.
arrow::Status Job::Claim(std::vector<Leg>& legs, const Destinations& destinations) {
  // The sinks of a flow that write to one table share their entries.
  std::map<std::pair<std::string, std::string>, std::vector<Leg*>> by_ledger;
  for (Leg& leg : legs) {
    if (!destinations.sink(leg.route->plan()).ledger()) continue;
    by_ledger[{destinations.address(leg.route->plan()), leg.route->backlog().flow->name}].push_back(
        &leg);
  }
  for (const auto& [name, sharers] : by_ledger) {
    const Route& route = *sharers.front()->route;
    Ledger& ledger = *destinations.sink(route.plan()).ledger();
    if (route.plan().mode == SinkMode::kOverwrite) ARROW_RETURN_NOT_OK(ledger.Clear());
    const Indexes wanted = sharers.front()->trip->reading.objects;
    ARROW_ASSIGN_OR_RAISE(Indexes claimed, ledger.Claim(route.backlog().objects->Ids(wanted)));
    for (size_t& index : claimed) index = wanted[index];
    for (Leg* leg : sharers) leg->trip->reading.objects = claimed;
  }
  std::erase_if(legs, [](const Leg& leg) {
    return leg.trip->reading.objects.empty() && !leg.route->pending().empty();
  });
  return arrow::Status::OK();
}

arrow::Status Job::Load(std::vector<Leg>& legs, const Destinations& destinations,
                        LazySession& session) {
  for (Leg& leg : legs) {
    const Indexes objects = leg.trip->reading.objects;
    Sink& sink = destinations.sink(leg.route->plan());
    const arrow::Status status = leg.route->Load(*leg.trip, sink, session, options_.dry_run);
    if (!status.ok()) {
      const std::scoped_lock lock(mutex_);
      if (failure_.ok()) failed_leg_ = std::move(leg);
      failure_ &= status;
      return status;
    }
    if (!options_.dry_run) leg.trip->reading.objects = objects;
  }
  return arrow::Status::OK();
}

void Job::Count(const std::vector<Leg>& legs) {
  const std::scoped_lock lock(mutex_);
  for (size_t i = 0; i < plan_.flows.size(); ++i) {
    const Flow& flow = plan_.flows[i];
    FlowSummary& summary = summary_.flows[i];
    Indexes objects;
    int64_t rows_in = 0;
    for (const auto& [route, trip] : legs) {
      if (route->backlog().flow != &flow) continue;
      std::ranges::set_union(std::exchange(objects, {}), trip->reading.objects,
                             std::back_inserter(objects));
      rows_in = std::max(rows_in, trip->rows_in);
      SinkSummary& sink = summary.sinks[&route->plan() - flow.sinks.data()];
      sink.rows += trip->written.rows;
      sink.rows_stored += trip->written.rows_stored;
      sink.batches += trip->written.batches;
      sink.bytes += trip->written.bytes;
    }
    summary.objects_loaded += std::ssize(objects);
    summary.rows_in += rows_in;
  }
}

}  // namespace sakia::pipeline
