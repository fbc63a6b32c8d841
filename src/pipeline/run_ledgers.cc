// The calls of run.h that read and edit ledgers, and load nothing.

#include <algorithm>
#include <map>
#include <utility>

#include "base/guard.h"
#include "pipeline/engine/backlog.h"
#include "pipeline/engine/chains.h"
#include "pipeline/run.h"
#include "sakia/error.h"

namespace sakia::pipeline {
namespace {

arrow::Result<std::vector<FlowStatus>> ReadStatus(const Plan& plan, const std::stop_token& stop) {
  ARROW_ASSIGN_OR_RAISE(Site site,
                        Site::Open(plan, {true, SqlMemoryBytes(plan.runtime), stop}, {}));
  std::vector<FlowStatus> flows;
  for (Backlog& backlog : site.backlogs) {
    ARROW_RETURN_NOT_OK(backlog.Consult(*site.destinations, stop));
    FlowStatus& flow = flows.emplace_back(backlog.flow->name, backlog.consulted, backlog.Counts());
    for (size_t i = 0; i < backlog.states.size(); ++i) {
      flow.objects.push_back(
          {backlog.objects->Name(i), backlog.objects->Size(i), backlog.states[i]});
    }
  }
  return flows;
}

Indexes Matching(const ObjectSet& objects, const Glob& pattern) {
  Indexes matching = objects.All();
  std::erase_if(matching, [&](size_t i) {
    const std::string& key = objects.info(i).key;
    return !pattern.Matches(key) && !pattern.Matches(objects.Name(i)) &&
           !pattern.Matches(objects.written_folder() + key);
  });
  return matching;
}

struct Change {
  Sink* sink;
  std::vector<ObjectId> objects;
};
/// By address and pipeline: the order in which runs take their locks.
using Changes = std::map<std::pair<std::string, std::string>, Change>;

arrow::Status Apply(const Changes& changes, EntryState state, Destinations& destinations) {
  for (const auto& [name, change] : changes) {
    ARROW_ASSIGN_OR_RAISE(const bool exists, change.sink->Exists());
    if (!exists && state == EntryState::kMarked) {
      return arrow::Status::Invalid("table ", change.sink->target(),
                                    " does not exist, and a table that a run creates starts with "
                                    "no entries; create it first");
    }
    ARROW_RETURN_NOT_OK(change.sink->ledger()->Create());
  }
  return destinations.Transact([&] {
    for (const auto& [name, change] : changes) {
      ARROW_RETURN_NOT_OK(change.sink->ledger()->Record(change.objects, state));
    }
    return arrow::Status::OK();
  });
}

arrow::Result<std::vector<std::string>> Edit(const Plan& plan, const EditOptions& options,
                                             EntryState state) {
  ARROW_ASSIGN_OR_RAISE(const Site site,
                        Site::Open(plan, {false, SqlMemoryBytes(plan.runtime), options.stop}, {}));
  Changes changes;
  std::vector<std::string> urls;
  bool has_ledger = false;
  for (const Backlog& backlog : site.backlogs) {
    const auto objects = backlog.objects->Ids(Matching(*backlog.objects, Glob(options.pattern)));
    for (const SinkPlan& sink_plan : backlog.flow->sinks) {
      Sink& sink = site.destinations->sink(sink_plan);
      has_ledger |= sink.ledger() != nullptr;
      if (!sink.ledger() || objects.empty()) continue;
      changes[{site.destinations->address(sink_plan), backlog.flow->name}] = {&sink, objects};
      for (const ObjectId& object : objects) urls.emplace_back(object.url);
    }
  }
  if (!has_ledger) {
    return Error(ErrorKind::kConfig, "`", plan.name, "` keeps no ledger; set runtime.checkpoint");
  }
  if (urls.empty())
    return arrow::Status::Invalid("no object of the source matches ", options.pattern);
  std::ranges::sort(urls);
  urls.erase(std::ranges::unique(urls).begin(), urls.end());
  if (options.confirm) ARROW_RETURN_NOT_OK(options.confirm(urls));
  ARROW_RETURN_NOT_OK(Apply(changes, state, *site.destinations));
  return urls;
}

}  // namespace

arrow::Result<std::vector<FlowStatus>> Inspect(const Plan& plan, const std::stop_token& stop) {
  return Guard([&] { return ReadStatus(plan, stop); });
}

arrow::Result<std::vector<std::string>> Mark(const Plan& plan, const EditOptions& options) {
  return Guard([&] { return Edit(plan, options, EntryState::kMarked); });
}

arrow::Result<std::vector<std::string>> Reset(const Plan& plan, const EditOptions& options) {
  return Guard([&] { return Edit(plan, options, EntryState::kReset); });
}

}  // namespace sakia::pipeline
