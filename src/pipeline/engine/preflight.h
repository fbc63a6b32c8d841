// The reasons to stop a run after its listing, and before it reads or writes a row.
#pragma once

#include <arrow/status.h>

#include "pipeline/engine/backlog.h"
#include "pipeline/run.h"

namespace sakia::pipeline {

/// The backlogs have been consulted, if they are to be.
arrow::Status Preflight(const Site& site, const RunOptions& options);

}  // namespace sakia::pipeline
