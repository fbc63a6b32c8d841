// Settings from environment variables.
#pragma once

#include <string>
#include <string_view>

#include "singer/settings/schema.h"

namespace sakia {

/// `target-s3` gives `TARGET_S3`.
std::string VariableName(std::string_view name);

/// Sets each setting of `schema` that has a variable: `prefix`, then its path in capitals, joined
/// by `_`. A nested name beats the object that holds it. An error never quotes a value.
arrow::Status ApplyEnvironment(const std::string& prefix, const Settings& schema,
                               Settings& settings);

}  // namespace sakia
