// What `sakia explain` prints. It holds no secret.
#pragma once

#include <string>

#include "pipeline/front/definition.h"

namespace sakia::pipeline {

/// A line for each stage, in Pramen's words.
std::string ExplainAsText(const Plan& plan);

/// The document with its defaults filled in; for a Gojjam project, a list with one for each model.
std::string ExplainAsJson(const Definition& definition);

}  // namespace sakia::pipeline
