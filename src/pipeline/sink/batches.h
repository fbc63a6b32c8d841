// Small changes to a stream of record batches.
#pragma once

#include <functional>
#include <memory>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "sql/table.h"

namespace sakia::pipeline {

/// Null at the end.
using BatchResult = arrow::Result<std::shared_ptr<arrow::RecordBatch>>;
using NextBatch = std::function<BatchResult()>;

sql::Batches MakeBatches(std::shared_ptr<arrow::Schema> schema, NextBatch next);
sql::Batches NoRows(std::shared_ptr<arrow::Schema> schema);

/// The same rows, of which the first have been read; null if there are none.
arrow::Result<sql::Batches> UnlessEmpty(const sql::Batches& rows);

/// Lets SQL read `rows`, once.
sql::Table AsTable(sql::Batches rows);

}  // namespace sakia::pipeline
