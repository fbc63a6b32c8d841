// A document's transforms and sinks, which must form a tree under the source.
#pragma once

#include "pipeline/front/field.h"
#include "pipeline/plan.h"

namespace sakia::pipeline {

/// Fills in the flow's transforms, each after the one that it reads, and its sinks.
void ReadStages(const Field& spec, Flow& flow);

}  // namespace sakia::pipeline
