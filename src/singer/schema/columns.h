// The columns that a stream's JSON Schema describes.
#pragma once

#include <arrow/result.h>

#include "format/json/value.h"
#include "format/rows/column.h"
#include "sakia/format.h"

namespace sakia {

/// `schema` has an object as its `properties`. Text forms get the top level only.
arrow::Result<Column> ColumnsOf(const JsonValue& schema, RowForm form);

}  // namespace sakia
