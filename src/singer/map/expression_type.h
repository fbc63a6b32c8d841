// The type of a property that a stream map sets. It comes from the expression's text.
#pragma once

#include <string_view>

#include <arrow/result.h>

#include "format/json/document.h"

namespace sakia {

/// A JSON Schema that allows null. `stream_schema` is the one before the map.
arrow::Result<JsonDocument> SchemaOfExpression(std::string_view source, std::string_view property,
                                               const JsonValue& stream_schema);

}  // namespace sakia
