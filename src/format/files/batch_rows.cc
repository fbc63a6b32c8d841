#include "format/files/batch_rows.h"

#include <algorithm>
#include <string>
#include <utility>

#include <arrow/array/array_nested.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>

#include "base/ahead.h"
#include "format/rows/text_rows.h"
#include "format/values/spelling.h"

namespace sakia {
namespace {

constexpr int64_t kRowGroupBytes = 24 << 20;
/// How much of a batch one task turns into text.
constexpr int64_t kSpelledBytes = 256 << 10;
constexpr int64_t kSpellAheadBytes = 16 << 20;

void AppendCsv(const values::Source& source, int64_t row, ByteBuffer& cell, ByteBuffer& out) {
  for (const values::Source& column : source.children()) {
    if (&column != &source.children().front()) out.Append(',');
    const int64_t at = column.Locate(row);
    if (at == values::Source::kNull) continue;
    cell.Truncate(0);
    values::AppendText(column, at, cell);
    AppendCsvField(cell.view(), out);
  }
}

arrow::Result<std::shared_ptr<arrow::Buffer>> Spell(const arrow::RecordBatch& batch,
                                                    values::Source source, RowForm form) {
  ARROW_ASSIGN_OR_RAISE(const auto rows, batch.ToStructArray());
  source.Bind(*rows->data());
  ByteBuffer text;
  ByteBuffer cell;
  for (int64_t row = 0; row < rows->length(); ++row) {
    form == RowForm::kCsv ? AppendCsv(source, row, cell, text)
                          : values::AppendJson(source, row, text);
    text.Append('\n');
  }
  return text.Finish();
}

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
    while (!all_taken_ && spelled_.has_room()) {
      ARROW_ASSIGN_OR_RAISE(const auto batch, batches_.Next());
      all_taken_ = !batch;
      if (batch) StartSpelling(*batch);
    }
    return spelled_.empty() ? nullptr : spelled_.Pop();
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
  void StartSpelling(const arrow::RecordBatch& batch) {
    const int64_t bytes = arrow::util::TotalBufferSize(batch) + 1;
    const int64_t step = kSpelledBytes * batch.num_rows() / bytes + 1;
    for (int64_t first = 0; first < batch.num_rows(); first += step) {
      spelled_.Push([this, rows = batch.Slice(first, step)] { return Spell(*rows, row_, form_); },
                    bytes * std::min(step, batch.num_rows() - first) / batch.num_rows());
    }
  }

  arrow::RecordBatchReader& batches_;
  const RowForm form_;
  values::Source row_;
  std::string header_;
  bool started_ = false;
  bool all_taken_ = false;
  Ahead<std::shared_ptr<arrow::Buffer>> spelled_{
      ComputePool(), 2 * static_cast<size_t>(UsableCores()), kSpellAheadBytes};
};

}  // namespace

arrow::Result<std::unique_ptr<Rows>> MakeBatchRows(arrow::RecordBatchReader& batches,
                                                   RowForm form) {
  auto rows = std::make_unique<BatchRows>(batches, form);
  ARROW_RETURN_NOT_OK(rows->Start());
  return rows;
}

}  // namespace sakia
