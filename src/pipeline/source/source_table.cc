#include "pipeline/source/source_table.h"

#include <algorithm>
#include <utility>

#include <arrow/array/util.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "pipeline/source/path_columns.h"
#include "sql/session.h"

namespace sakia::pipeline {

class SourceTable::Pass final : public arrow::RecordBatchReader {
 public:
  Pass(const SourceTable& table, Reading& reading, const std::vector<int>& columns)
      : table_(table), reading_(reading), columns_(columns) {
    arrow::FieldVector fields;
    std::vector<int> stored;
    for (const int column : columns) {
      fields.push_back(table.schema_->field(column));
      if (column < table.stored_columns_) stored.push_back(column);
    }
    schema_ = arrow::schema(std::move(fields));
    scan_ = table.reader_->Open(reading.objects, stored);
  }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    const arrow::Status status = Read().Value(batch);
    if (!status.ok()) reading_.failed = true;
    return status;
  }

 private:
  arrow::Result<std::shared_ptr<arrow::RecordBatch>> Read() {
    ARROW_RETURN_NOT_OK(CheckNotStopped(reading_.stop));
    if (rows_ == reading_.max_rows) return nullptr;
    ARROW_ASSIGN_OR_RAISE(const Piece piece, scan_->Next());
    if (!piece.batch) return nullptr;
    arrow::ArrayVector arrays;
    for (int stored = 0; const int column : columns_) {
      ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(),
                            column < table_.stored_columns_
                                ? piece.batch->column(stored++)
                                : Derive(*table_.schema_->field(column), piece));
    }
    auto batch = arrow::RecordBatch::Make(schema_, piece.batch->num_rows(), std::move(arrays));
    if (const int64_t room = reading_.max_rows - rows_; batch->num_rows() > room) {
      batch = batch->Slice(0, room);
    }
    Count(batch->num_rows(), piece.stored_bytes);
    return batch;
  }

  arrow::Result<std::shared_ptr<arrow::Array>> Derive(const arrow::Field& field,
                                                      const Piece& piece) const {
    if (field.type()->id() != arrow::Type::NA) return PathColumn(table_.objects_, field, piece);
    return arrow::MakeArrayOfNull(field.type(), piece.batch->num_rows());
  }

  /// Only the pass that is furthest ahead counts.
  void Count(int64_t rows, int64_t stored_bytes) {
    rows_ += rows;
    int64_t most = reading_.rows;
    while (most < rows_ && !reading_.rows.compare_exchange_weak(most, rows_)) {
    }
    if (most < rows_ && reading_.progress) reading_.progress->Add(stored_bytes);
  }

  const SourceTable& table_;
  Reading& reading_;
  const std::vector<int> columns_;
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<Scan> scan_;
  int64_t rows_ = 0;
};

SourceTable::SourceTable(ObjectSet& objects, PurposeOf purpose_of)
    : objects_(objects), purpose_of_(std::move(purpose_of)) {
  const SourcePlan& source = objects.source();
  ReadOptions options{source.format, source.csv, source.pandas_json, source.columns};
  std::set<std::string, std::less<>> declared_paths;
  for (const std::string& name :
       source.path_columns ? PathColumnNames(objects) : std::vector<std::string>()) {
    const auto declared = std::ranges::find(options.declared, name, &Column::name);
    const bool is_declared = declared != options.declared.end();
    path_fields_.push_back(arrow::field(name, is_declared ? declared->ArrowType() : arrow::utf8()));
    if (!is_declared) continue;
    // The reader would fill it with nulls.
    options.declared.erase(declared);
    declared_paths.insert(name);
  }
  options.purpose = [this, declared_paths](std::string_view column) {
    const Purpose purpose = NotePurpose(column);
    return declared_paths.contains(column) ? Purpose::kUnused : purpose;
  };
  reader_ = Reader::Make(objects, std::move(options));
}

Purpose SourceTable::NotePurpose(std::string_view column) {
  if (surveying_) {
    const std::scoped_lock lock(names_mutex_);
    names_seen_.emplace(column);
  }
  return purpose_of_(column);
}

arrow::Status SourceTable::Survey(const Indexes& objects, Reader::Extent extent) {
  surveying_ = true;
  const arrow::Result<bool> proven = reader_->Survey(objects, extent);
  surveying_ = false;
  ARROW_ASSIGN_OR_RAISE(is_proven_, proven);

  arrow::FieldVector fields = reader_->schema()->fields();
  stored_columns_ = static_cast<int>(fields.size());
  std::set<std::string> stored;
  for (const auto& field : fields) stored.insert(sql::FoldName(field->name()));
  // A column that the objects hold themselves has its real type, and so beats the folder's text.
  for (const auto& field : path_fields_) {
    if (!stored.contains(sql::FoldName(field->name()))) fields.push_back(field);
  }
  schema_ = arrow::schema(std::move(fields));
  return arrow::Status::OK();
}

void SourceTable::AddNullColumn(const std::string& name) {
  arrow::FieldVector fields = schema_->fields();
  const auto has_name = [&](const auto& field) { return sql::FoldName(field->name()) == name; };
  if (name.empty() || std::ranges::any_of(fields, has_name)) return;
  fields.push_back(arrow::field(name, arrow::null()));
  schema_ = arrow::schema(std::move(fields));
}

sql::Table SourceTable::View(Reading& reading) const {
  return {schema_,
          [this, &reading](const std::vector<int>& columns) -> arrow::Result<sql::Batches> {
            return std::make_shared<Pass>(*this, reading, columns);
          }};
}

}  // namespace sakia::pipeline
