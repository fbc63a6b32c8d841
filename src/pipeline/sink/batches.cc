#include "pipeline/sink/batches.h"

#include <utility>

#include <arrow/record_batch.h>
#include <arrow/type.h>

namespace sakia::pipeline {

using Batch = std::shared_ptr<arrow::RecordBatch>;

sql::Batches MakeBatches(std::shared_ptr<arrow::Schema> schema, NextBatch next) {
  // This fails only without a schema.
  return *arrow::RecordBatchReader::MakeFromIterator(arrow::MakeFunctionIterator(std::move(next)),
                                                     std::move(schema));
}

sql::Batches NoRows(std::shared_ptr<arrow::Schema> schema) {
  return MakeBatches(std::move(schema), [] { return Batch(); });
}

arrow::Result<sql::Batches> UnlessEmpty(const sql::Batches& rows) {
  Batch first;
  do {
    ARROW_ASSIGN_OR_RAISE(first, rows->Next());
    if (!first) return nullptr;
  } while (first->num_rows() == 0);
  return MakeBatches(rows->schema(), [first, rows]() mutable -> BatchResult {
    return first ? std::exchange(first, nullptr) : rows->Next();
  });
}

sql::Table AsTable(sql::Batches rows) {
  std::shared_ptr<arrow::Schema> schema = rows->schema();
  return {std::move(schema), [rows = std::move(rows)](const std::vector<int>& columns) {
            arrow::FieldVector fields;
            fields.reserve(columns.size());
            for (const int column : columns) fields.push_back(rows->schema()->field(column));
            return MakeBatches(arrow::schema(fields), [rows, columns]() -> BatchResult {
              ARROW_ASSIGN_OR_RAISE(const Batch batch, rows->Next());
              return batch ? batch->SelectColumns(columns) : batch;
            });
          }};
}

}  // namespace sakia::pipeline
