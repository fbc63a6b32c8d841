// The checkpoints that Pramen wrote, which we only read.
#pragma once

#include <stop_token>
#include <vector>

#include <arrow/result.h>

#include "pipeline/plan.h"
#include "pipeline/source/object_set.h"

namespace sakia::pipeline {

/// For each object, whether the store that `checkpoint` names, if any, calls it completed.
arrow::Result<std::vector<bool>> CompletedByPramen(const std::string& pipeline,
                                                   const CheckpointPlan& checkpoint,
                                                   const ObjectSet& objects,
                                                   const std::stop_token& stop);

}  // namespace sakia::pipeline
