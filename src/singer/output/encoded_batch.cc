#include "singer/output/encoded_batch.h"

#include <algorithm>
#include <utility>

#include <arrow/record_batch.h>

#include "format/rows/arrow_builder.h"
#include "format/rows/inference.h"
#include "format/rows/text_rows.h"

namespace sakia {
namespace {

/// A record batch, and so a Parquet row group, ends at this many bytes of values, or of nulls.
constexpr int64_t kRecordBatchBytes = int64_t{32} << 20;
/// Nulls take memory only while they are encoded. Charged in full, those of one batch of many
/// columns would use up the budget, and leave all cores but one idle.
constexpr int64_t kMaxChargeForNulls = int64_t{6} << 20;
/// What a batch costs beside its rows; it bounds the number of tiny batches in flight.
constexpr int64_t kBatchOverheadBytes = int64_t{64} << 10;

arrow::Status WrongForm() {
  return arrow::Status::Invalid("the rows are not in the form that this call reads");
}

class Rejects final : public Rows {
 public:
  explicit Rejects(RowBlocks& lines) : lines_(lines) {}

  RowForm form() const override { return RowForm::kJsonLines; }
  std::string_view csv_header() const override { return {}; }
  arrow::Result<std::shared_ptr<arrow::Buffer>> NextText() override { return lines_.Take(); }
  arrow::Result<std::shared_ptr<arrow::RecordBatch>> NextArrow() override { return WrongForm(); }

 private:
  RowBlocks& lines_;
};

class EncodedBatch final : public Batch {
 public:
  EncodedBatch(BatchContent content, StreamPlan::Pointer plan, MemoryBudget& budget)
      : content_(std::move(content)),
        plan_(std::move(plan)),
        header_(form() == RowForm::kCsv ? CsvHeader(plan_->layout()) : ""),
        empty_row_bytes_(form() == RowForm::kArrow ? ArrowBytesPerEmptyRow(plan_->layout()) : 0),
        unread_rows_(content_.size),
        lease_(budget, BytesHeld()) {}

  int64_t size() const override { return content_.size; }
  Time start_time() const override { return content_.start_time; }
  const std::string& partition() const override { return content_.partition; }
  Rows& rejects() override { return rejects_; }
  int64_t reject_count() const override { return content_.reject_count; }
  RowForm form() const override { return plan_->row_options().form; }
  std::string_view csv_header() const override { return header_; }

  arrow::Result<std::shared_ptr<arrow::Buffer>> NextText() override {
    if (form() == RowForm::kArrow) return WrongForm();
    lease_.ShrinkTo(BytesHeld());
    std::shared_ptr<arrow::Buffer> block = content_.rows.Take();
    if (block) FillStamps(plan_->layout(), stamps(), block->mutable_span_as<char>());
    return block;
  }

  arrow::Result<std::shared_ptr<arrow::RecordBatch>> NextArrow() override {
    if (form() != RowForm::kArrow) return WrongForm();
    if (!plan_->row_options().carry_undeclared) {
      lease_.ShrinkTo(BytesHeld());
      return Build(plan_->layout());
    }
    if (unread_rows_ > 0) ARROW_RETURN_NOT_OK(BuildAllWithUndeclared());
    if (built_.empty()) return nullptr;
    std::shared_ptr<arrow::RecordBatch> next = std::move(built_.front());
    built_.erase(built_.begin());
    return next;
  }

 private:
  int64_t BytesHeld() const {
    return kBatchOverheadBytes + std::min(unread_rows_ * empty_row_bytes_, kMaxChargeForNulls) +
           static_cast<int64_t>(content_.rows.bytes() + content_.rejects.bytes());
  }

  const Stamps& stamps() {
    if (!stamps_) stamps_ = {content_.start_time, Now()};
    return *stamps_;
  }

  std::shared_ptr<arrow::RecordBatch> Build(const Column& layout) {
    if (unread_rows_ == 0) return nullptr;
    const int64_t max_rows = 1 + kRecordBatchBytes / std::max<int64_t>(empty_row_bytes_, 1);
    const int64_t rows = std::min(unread_rows_, max_rows);
    const size_t row_bytes = (unread_.size() + content_.rows.bytes()) / unread_rows_ + 1;
    ArrowBuilder builder(layout, rows, std::min<size_t>(rows * row_bytes, kRecordBatchBytes));
    for (int64_t bytes = 0; !builder.full() && bytes < kRecordBatchBytes;) {
      if (unread_.empty()) {
        block_ = content_.rows.Take();
        unread_ = std::string_view(*block_);
      }
      bytes += std::ssize(unread_);
      builder.Append(unread_);
    }
    std::shared_ptr<arrow::RecordBatch> built = builder.Finish(stamps());
    unread_rows_ -= built->num_rows();
    return built;
  }

  arrow::Status BuildAllWithUndeclared() {
    Column layout = plan_->layout();
    layout.children.push_back({.kind = ColumnKind::kJson});
    while (unread_rows_ > 0) built_.push_back(Build(layout));
    return ExpandLastColumn(built_).Value(&built_);
  }

  BatchContent content_;
  const StreamPlan::Pointer plan_;
  const std::string header_;
  const int64_t empty_row_bytes_;
  int64_t unread_rows_;
  MemoryBudget::Lease lease_;
  Rejects rejects_{content_.rejects};
  std::optional<Stamps> stamps_;

  std::shared_ptr<arrow::Buffer> block_;
  std::string_view unread_;
  arrow::RecordBatchVector built_;
};

}  // namespace

std::unique_ptr<Batch> MakeBatch(BatchContent content, StreamPlan::Pointer plan,
                                 MemoryBudget& budget) {
  return std::make_unique<EncodedBatch>(std::move(content), std::move(plan), budget);
}

}  // namespace sakia
