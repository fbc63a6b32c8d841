// The JSON Schema of a target's settings.
#pragma once

#include <string_view>

#include <arrow/result.h>
#include <nlohmann/json.hpp>

namespace sakia {

/// Order counts in stream maps and in `--about`.
using Settings = nlohmann::ordered_json;

/// The target's own schema, followed by those settings of every target that it lacks.
arrow::Result<Settings> FullSettingsSchema(std::string_view own_schema);

/// Null if `object` is, or has no such member.
const Settings* MemberOf(const Settings* object, std::string_view name);

/// The `properties` of a schema; empty if it has none.
const Settings& PropertiesOf(const Settings& schema);

}  // namespace sakia
