#include "sql/scan_function.h"

#include <mutex>
#include <utility>
#include <vector>

#include <arrow/array/array_base.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/c/bridge.h>
#include <arrow/c/helpers.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "base/guard.h"

namespace sakia::sql {
namespace {

/// Lends record batches of one schema to DuckDB, one at a time and without a copy.
class Importer {
 public:
  explicit Importer(duckdb_connection connection) : connection_(connection) {}

  /// The chunk is good until the next call.
  arrow::Result<duckdb_data_chunk> Import(std::shared_ptr<arrow::RecordBatch> batch) {
    if (!schema_.get()) {
      ArrowSchema schema;
      ARROW_RETURN_NOT_OK(arrow::ExportSchema(*batch->schema(), &schema));
      duckdb_error_data error = duckdb_schema_from_arrow(connection_, &schema, schema_.Reset());
      ArrowSchemaRelease(&schema);
      ARROW_RETURN_NOT_OK(ToStatus(error));
    }
    batch_ = std::move(batch);
    ArrowArray array;
    ARROW_RETURN_NOT_OK(arrow::ExportRecordBatch(*batch_, &array));
    duckdb_error_data error =
        duckdb_data_chunk_from_arrow(connection_, &array, schema_.get(), chunk_.Reset());
    ArrowArrayRelease(&array);
    ARROW_RETURN_NOT_OK(ToStatus(error));
    return chunk_.get();
  }

 private:
  duckdb_connection connection_;
  Owned<duckdb_arrow_converted_schema> schema_;
  // DuckDB ties the buffers of all columns to the first vector alone.
  std::shared_ptr<arrow::RecordBatch> batch_;
  Owned<duckdb_data_chunk> chunk_;
};

/// Nested columns are copied, since DuckDB does not pass a slice's offset to every descendant.
arrow::Result<std::shared_ptr<arrow::RecordBatch>> Slice(const arrow::RecordBatch& batch,
                                                         int64_t offset, int64_t rows) {
  const std::shared_ptr<arrow::RecordBatch> slice = batch.Slice(offset, rows);
  arrow::ArrayVector columns = slice->columns();
  for (std::shared_ptr<arrow::Array>& column : columns) {
    if (column->offset() == 0 || column->data()->child_data.empty()) continue;
    ARROW_ASSIGN_OR_RAISE(column, arrow::Concatenate({column}));
  }
  return arrow::RecordBatch::Make(slice->schema(), slice->num_rows(), std::move(columns));
}

}  // namespace

class ScanFunction::Cursor {
 public:
  /// `places` says which vector of the output each column of `batches` goes to.
  Cursor(duckdb_connection connection, Batches batches, std::vector<idx_t> places)
      : importer_(connection), batches_(std::move(batches)), places_(std::move(places)) {}

  ~Cursor() { const std::scoped_lock lock(mutex_); }

  /// Leaves `output` empty at the end.
  arrow::Status Fill(duckdb_data_chunk output) {
    const std::scoped_lock lock(mutex_);
    while (!batch_ || offset_ == batch_->num_rows()) {
      ARROW_ASSIGN_OR_RAISE(batch_, batches_->Next());
      if (!batch_) return arrow::Status::OK();
      offset_ = 0;
    }
    ARROW_ASSIGN_OR_RAISE(const auto slice,
                          Slice(*batch_, offset_, static_cast<int64_t>(duckdb_vector_size())));
    offset_ += slice->num_rows();
    duckdb_data_chunk_set_size(output, slice->num_rows());
    if (places_.empty()) return arrow::Status::OK();
    ARROW_ASSIGN_OR_RAISE(duckdb_data_chunk chunk, importer_.Import(slice));
    const auto vector = duckdb_data_chunk_get_vector;
    for (idx_t column = 0; const idx_t place : places_) {
      duckdb_vector_reference_vector(vector(output, place), vector(chunk, column++));
    }
    return arrow::Status::OK();
  }

 private:
  /// DuckDB moves a cursor between its threads, by means that ThreadSanitizer cannot see.
  std::mutex mutex_;
  Importer importer_;
  Batches batches_;
  std::vector<idx_t> places_;
  std::shared_ptr<arrow::RecordBatch> batch_;
  int64_t offset_ = 0;
};

template <typename Info, typename Step>
void ScanFunction::Attempt(Info info, void (*set_error)(Info, const char*), const Step& step) {
  const arrow::Status status = Guard(step);
  if (status.ok()) return;
  set_error(info, status.message().c_str());
  const std::scoped_lock lock(mutex_);
  failure_ &= status;
}

arrow::Status ScanFunction::TakeFailure() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(failure_, {});
}

// The C API tells the types that it gives to Arrow's only by converting a row.
arrow::Status ScanFunction::Bind(duckdb_bind_info info) const {
  arrow::ArrayVector nulls;
  for (const auto& field : table_.schema->fields()) {
    ARROW_ASSIGN_OR_RAISE(nulls.emplace_back(), arrow::MakeArrayOfNull(field->type(), 1));
  }
  Importer importer(connection_);
  ARROW_ASSIGN_OR_RAISE(duckdb_data_chunk row,
                        importer.Import(arrow::RecordBatch::Make(table_.schema, 1, nulls)));
  for (idx_t column = 0; const auto& field : table_.schema->fields()) {
    const Owned type(duckdb_vector_get_column_type(duckdb_data_chunk_get_vector(row, column++)));
    duckdb_bind_add_result_column(info, field->name().c_str(), type.get());
  }
  return arrow::Status::OK();
}

arrow::Status ScanFunction::Start(duckdb_init_info info) const {
  std::vector<int> columns;
  std::vector<idx_t> places;
  for (idx_t place = 0; place < duckdb_init_get_column_count(info); ++place) {
    const idx_t column = duckdb_init_get_column_index(info, place);
    // count(*) asks for a column that does not exist, and never looks at it.
    if (column >= table_.schema->fields().size()) continue;
    columns.push_back(static_cast<int>(column));
    places.push_back(place);
  }
  ARROW_ASSIGN_OR_RAISE(Batches batches, table_.scan(columns));
  duckdb_init_set_init_data(info, new Cursor(connection_, std::move(batches), std::move(places)),
                            [](void* cursor) { delete static_cast<Cursor*>(cursor); });
  return arrow::Status::OK();
}

arrow::Status ScanFunction::Register(duckdb_connection connection) {
  connection_ = connection;
  const Owned function(duckdb_create_table_function());
  duckdb_table_function_set_name(function.get(), "sakia_scan");
  duckdb_table_function_set_extra_info(function.get(), this, nullptr);
  duckdb_table_function_supports_projection_pushdown(function.get(), true);
  duckdb_table_function_set_bind(function.get(), [](duckdb_bind_info info) {
    auto& self = *static_cast<ScanFunction*>(duckdb_bind_get_extra_info(info));
    self.Attempt(info, duckdb_bind_set_error, [&] { return self.Bind(info); });
  });
  duckdb_table_function_set_init(function.get(), [](duckdb_init_info info) {
    auto& self = *static_cast<ScanFunction*>(duckdb_init_get_extra_info(info));
    self.Attempt(info, duckdb_init_set_error, [&] { return self.Start(info); });
  });
  duckdb_table_function_set_function(
      function.get(), [](duckdb_function_info info, duckdb_data_chunk output) {
        auto& self = *static_cast<ScanFunction*>(duckdb_function_get_extra_info(info));
        auto& cursor = *static_cast<Cursor*>(duckdb_function_get_init_data(info));
        self.Attempt(info, duckdb_function_set_error, [&] { return cursor.Fill(output); });
      });
  if (duckdb_register_table_function(connection, function.get()) == DuckDBSuccess) {
    return arrow::Status::OK();
  }
  return arrow::Status::UnknownError("DuckDB refused the table function sakia_scan");
}

}  // namespace sakia::sql
