#include "pipeline/engine/backlog.h"

#include <algorithm>
#include <utility>

#include "pipeline/source/pramen_store.h"

namespace sakia::pipeline {
namespace {

/// Also moves `states` on to what this sink says, where that is further from loaded.
SinkBacklog BacklogOf(const Survey& survey, const std::vector<bool>& done_by_pramen,
                      OnChanged on_changed, std::vector<ObjectState>& states) {
  SinkBacklog backlog{{}, {}, survey.renamed_from};
  for (size_t object = 0; object < states.size(); ++object) {
    const Standing standing = survey.standings[object];
    if (standing == Standing::kDone) continue;
    if (standing == Standing::kUnknown && survey.target_exists && done_by_pramen[object]) {
      backlog.to_adopt.push_back(object);
      continue;
    }
    const bool changed = standing == Standing::kChanged;
    states[object] =
        std::max(states[object], changed ? ObjectState::kChanged : ObjectState::kPending);
    if (!changed || on_changed != OnChanged::kSkip) backlog.pending.push_back(object);
  }
  return backlog;
}

}  // namespace

arrow::Result<Backlog> Backlog::List(const Flow& flow, const std::optional<Shard>& shard,
                                     const std::stop_token& stop) {
  Backlog backlog;
  backlog.flow = &flow;
  ARROW_ASSIGN_OR_RAISE(backlog.objects, ObjectSet::List(flow.source, shard, stop));
  backlog.states.assign(backlog.objects->size(), ObjectState::kPending);
  for (const SinkPlan& sink : flow.sinks) backlog.sinks[&sink].pending = backlog.objects->All();
  return backlog;
}

arrow::Status Backlog::Consult(const Destinations& destinations, const std::stop_token& stop) {
  const auto has_ledger = [&](const SinkPlan& plan) { return destinations.sink(plan).ledger(); };
  consulted = flow->checkpoint && std::ranges::any_of(flow->sinks, has_ledger);
  if (!flow->checkpoint || !consulted) return arrow::Status::OK();
  ARROW_ASSIGN_OR_RAISE(const std::vector<bool> done_by_pramen,
                        CompletedByPramen(flow->name, *flow->checkpoint, *objects, stop));
  const std::vector<ObjectId> ids = objects->Ids(objects->All());
  std::ranges::fill(states, ObjectState::kLoaded);
  for (auto& [plan, backlog] : sinks) {
    if (Ledger* ledger = destinations.sink(*plan).ledger()) {
      ARROW_ASSIGN_OR_RAISE(const Survey survey, ledger->Check(ids));
      SinkBacklog found = BacklogOf(survey, done_by_pramen, flow->checkpoint->on_changed, states);
      // An overwrite replaces all rows, so it needs all objects.
      if (plan->mode != SinkMode::kOverwrite) backlog = std::move(found);
    } else if (plan->mode != SinkMode::kOverwrite) {
      backlog.pending.clear();
    }
  }
  // A terminal remembers nothing, and shows what is new to the others.
  for (auto& [plan, backlog] : sinks) {
    if (!has_ledger(*plan) && backlog.pending.empty()) backlog.pending = Pending();
  }
  return arrow::Status::OK();
}

Indexes Backlog::Pending() const {
  Indexes all;
  for (const auto& [plan, backlog] : sinks) {
    std::ranges::set_union(std::exchange(all, {}), backlog.pending, std::back_inserter(all));
  }
  return all;
}

ObjectCounts Backlog::Counts() const {
  const Indexes pending = Pending();
  ObjectCounts counts = objects->counts();
  counts.pending = std::ssize(pending);
  counts.pending_bytes = objects->BytesOf(pending);
  counts.changed = std::ranges::count(states, ObjectState::kChanged);
  return counts;
}

arrow::Result<Site> Site::Open(const Plan& plan, const SinkContext& context,
                               const std::optional<Shard>& shard) {
  Site site;
  for (const Flow& flow : plan.flows) {
    ARROW_ASSIGN_OR_RAISE(site.backlogs.emplace_back(), Backlog::List(flow, shard, context.stop));
  }
  ARROW_ASSIGN_OR_RAISE(site.destinations, Destinations::Open(plan, context));
  return site;
}

}  // namespace sakia::pipeline
