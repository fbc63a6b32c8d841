#include <memory>

#include <arrow/array/data.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "format/files/batch_rows.h"
#include "sakia/format.h"
#include "support/status.h"

namespace sakia {
namespace {

TEST(ParquetWriter, ReportsAnOutputThatFailsWhilePagesAreBeingCompressed) {
  constexpr int64_t kValues = 2'000'000;
  ASSERT_OK_AND_ASSIGN(const std::shared_ptr<arrow::Buffer> values,
                       arrow::AllocateBuffer(kValues * 8));
  uint64_t noise = 1;
  for (uint64_t& value : values->mutable_span_as<uint64_t>()) {
    value = noise = noise * 6364136223846793005 + 1;
  }
  const auto batch = arrow::RecordBatch::Make(
      arrow::schema({arrow::field("noise", arrow::int64())}), kValues,
      {arrow::ArrayData::Make(arrow::int64(), kValues, {nullptr, values})});
  ASSERT_OK_AND_ASSIGN(const auto batches, arrow::RecordBatchReader::Make({batch}));
  ASSERT_OK_AND_ASSIGN(const auto rows, MakeBatchRows(*batches, RowForm::kArrow));

  ASSERT_OK_AND_ASSIGN(const std::shared_ptr<arrow::Buffer> room, arrow::AllocateBuffer(12 << 20));
  ASSERT_OK_AND_ASSIGN(
      const auto writer,
      FormatWriter::Make({.format = Format::kParquet, .codec = Codec::kZstd},
                         std::make_shared<arrow::io::FixedSizeBufferWriter>(room)));
  EXPECT_THAT(writer->Write(*rows), test::FailsWith(ErrorKind::kOther, "out of bounds"));
}

}  // namespace
}  // namespace sakia
