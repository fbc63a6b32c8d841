#include "pipeline/engine/groups.h"

#include <algorithm>

namespace sakia::pipeline {
namespace {

constexpr int64_t kGroupsPerConnection = 4;
/// These bound the work that a failure undoes.
constexpr int64_t kMaxGroupBytes = 128 << 20;
constexpr size_t kMaxGroupObjects = 2000;

}  // namespace

std::vector<Group> CutIntoGroups(const std::vector<Backlog>& backlogs, int connections) {
  std::vector<Group> groups;
  for (const Backlog& backlog : backlogs) {
    const ObjectSet& set = *backlog.objects;
    Indexes pending = backlog.Pending();
    const auto& sinks = backlog.flow->sinks;
    if (std::ranges::find(sinks, SinkMode::kUpsert, &SinkPlan::mode) != sinks.end()) {
      set.SortByArrival(pending);
    }
    const int64_t room =
        std::min(kMaxGroupBytes, set.BytesOf(pending) / (kGroupsPerConnection * connections));
    int64_t bytes = 0;
    for (const size_t object : pending) {
      // An object joins the group if most of it fits.
      if (bytes == 0 || bytes + set.Size(object) / 2 > room ||
          groups.back().objects.size() == kMaxGroupObjects) {
        groups.push_back({&backlog});
        bytes = 0;
      }
      groups.back().objects.push_back(object);
      bytes += set.Size(object);
    }
  }
  for (Group& group : groups) std::ranges::sort(group.objects);
  return groups;
}

}  // namespace sakia::pipeline
