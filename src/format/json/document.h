// A JSON value that outlives the text and the parser that it came from.
#pragma once

#include <memory>
#include <string_view>

#include <arrow/result.h>

#include "format/json/value.h"

namespace sakia {

using JsonDocument = std::shared_ptr<const JsonValue>;

arrow::Result<JsonDocument> ParseJsonDocument(std::string_view text);

}  // namespace sakia
