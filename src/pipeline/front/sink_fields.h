// One sink of a document.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/front/field.h"
#include "pipeline/plan.h"

namespace sakia::pipeline {

/// Reads all but `from`. `keys` are those that the caller has read.
SinkPlan ReadSink(const Field& field, const std::string& id, std::vector<std::string_view> keys,
                  const Field& residency);

/// `schema.table`, or `table` alone if `schema_optional`; the schema is then empty.
postgres::TableName ReadTableName(const Field& field, bool schema_optional);

}  // namespace sakia::pipeline
