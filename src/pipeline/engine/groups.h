// Cuts a run into its transactions.
#pragma once

#include <vector>

#include "pipeline/engine/backlog.h"

namespace sakia::pipeline {

struct Group {
  const Backlog* backlog = nullptr;  ///< Null for all that is pending, of all flows.
  Indexes objects{};                 ///< Ascending.
  bool committed = false;
};

/// For `Commit::kObject`. Each connection gets several groups, so that they finish together.
std::vector<Group> CutIntoGroups(const std::vector<Backlog>& backlogs, int connections);

}  // namespace sakia::pipeline
