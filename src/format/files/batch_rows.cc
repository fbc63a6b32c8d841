#include "format/files/batch_rows.h"

#include <string>
#include <utility>

#include <arrow/array/array_nested.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>

#include "format/rows/text_rows.h"
#include "format/values/spelling.h"

namespace sakia {
namespace {

constexpr int64_t kRowGroupBytes = 24 << 20;

class BatchRows final : public Rows {
 public:
  BatchRows(arrow::RecordBatchReader& batches, RowForm form) : batches_(batches), form_(form) {}

  arrow::Status Start() {
    if (form_ == RowForm::kArrow) return arrow::Status::OK();
    const arrow::FieldVector fields = batches_.schema()->fields();
    ARROW_ASSIGN_OR_RAISE(row_, values::Source::Make(arrow::Field("", arrow::struct_(fields))));
    Column layout;
    for (const auto& field : fields) layout.children.push_back({.name = field->name()});
    if (form_ == RowForm::kCsv) header_ = CsvHeader(layout);
    return arrow::Status::OK();
  }

  RowForm form() const override { return form_; }
  std::string_view csv_header() const override { return header_; }

  arrow::Result<std::shared_ptr<arrow::Buffer>> NextText() override {
    ByteBuffer text;
    while (text.empty()) {
      ARROW_ASSIGN_OR_RAISE(const auto batch, batches_.Next());
      if (!batch) return nullptr;
      ARROW_ASSIGN_OR_RAISE(const auto rows, batch->ToStructArray());
      row_.Bind(*rows->data());
      for (int64_t row = 0; row < rows->length(); ++row) {
        form_ == RowForm::kCsv ? AppendCsv(row, text) : values::AppendJson(row_, row, text);
        text.Append('\n');
      }
    }
    return text.Finish();
  }

  arrow::Result<std::shared_ptr<arrow::RecordBatch>> NextArrow() override {
    arrow::RecordBatchVector group;
    for (int64_t bytes = 0; bytes < kRowGroupBytes;) {
      ARROW_ASSIGN_OR_RAISE(auto batch, batches_.Next());
      if (!batch) break;
      bytes += arrow::util::TotalBufferSize(*batch);
      group.push_back(std::move(batch));
    }
    const bool first = !std::exchange(started_, true);
    if (!group.empty()) return arrow::ConcatenateRecordBatches(group);
    return first ? arrow::RecordBatch::MakeEmpty(batches_.schema()) : nullptr;
  }

 private:
  void AppendCsv(int64_t row, ByteBuffer& out) {
    for (const values::Source& column : row_.children()) {
      if (&column != &row_.children().front()) out.Append(',');
      const int64_t at = column.Locate(row);
      if (at == values::Source::kNull) continue;
      cell_.Truncate(0);
      values::AppendText(column, at, cell_);
      AppendCsvField(cell_.view(), out);
    }
  }

  arrow::RecordBatchReader& batches_;
  const RowForm form_;
  values::Source row_;
  std::string header_;
  ByteBuffer cell_;
  bool started_ = false;
};

}  // namespace

arrow::Result<std::unique_ptr<Rows>> MakeBatchRows(arrow::RecordBatchReader& batches,
                                                   RowForm form) {
  auto rows = std::make_unique<BatchRows>(batches, form);
  ARROW_RETURN_NOT_OK(rows->Start());
  return rows;
}

}  // namespace sakia
