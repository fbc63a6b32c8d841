#include <memory>

#include <arrow/array/array_nested.h>
#include <arrow/array/data.h>
#include <arrow/io/memory.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <parquet/file_reader.h>
#include <parquet/statistics.h>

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

TEST(ParquetWriter, LeavesTextThatANullStructHidesOutOfTheStatistics) {
  ASSERT_OK_AND_ASSIGN(const auto names,
                       arrow::json::ArrayFromJSONString(arrow::utf8(), R"(["a", "b", "c", "d"])"));
  const auto middle_rows = arrow::Buffer::FromString({char{0b0110}});
  ASSERT_OK_AND_ASSIGN(
      const auto users,
      arrow::StructArray::Make({names}, {arrow::field("name", arrow::utf8())}, middle_rows));
  const auto batch =
      arrow::RecordBatch::Make(arrow::schema({arrow::field("user", users->type())}), 4, {users});
  ASSERT_OK_AND_ASSIGN(const auto batches, arrow::RecordBatchReader::Make({batch}));
  ASSERT_OK_AND_ASSIGN(const auto rows, MakeBatchRows(*batches, RowForm::kArrow));
  ASSERT_OK_AND_ASSIGN(const auto output, arrow::io::BufferOutputStream::Create());
  ASSERT_OK_AND_ASSIGN(
      const auto writer,
      FormatWriter::Make({.format = Format::kParquet, .codec = Codec::kZstd}, output));
  ASSERT_OK(writer->Write(*rows));
  ASSERT_OK(writer->Finish());

  ASSERT_OK_AND_ASSIGN(const auto file, output->Finish());
  const auto footer = parquet::ReadMetaData(std::make_shared<arrow::io::BufferReader>(file));
  const auto statistics = footer->RowGroup(0)->ColumnChunk(0)->statistics();
  EXPECT_EQ(statistics->EncodeMin(), "b");
  EXPECT_EQ(statistics->EncodeMax(), "c");
  EXPECT_EQ(statistics->null_count(), 2);
}

}  // namespace
}  // namespace sakia
