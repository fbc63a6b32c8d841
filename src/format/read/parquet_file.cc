#include "format/read/parquet_file.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>
#include <vector>

#include <arrow/array/array_binary.h>
#include <arrow/array/util.h>
#include <arrow/compute/cast.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>
#include <simdjson.h>

#include "base/guard.h"
#include "base/utf8.h"
#include "format/read/block_file.h"
#include "sakia/error.h"

namespace sakia {
namespace {

constexpr int64_t kMaxPieceRows = 8192;
constexpr int64_t kMaxPieceBytes = 4 << 20;
/// What the first piece takes if each of its values is as long as a whole column chunk.
constexpr int64_t kWorstPieceBytes = 256 << 20;

void CollectLeaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const auto& child : field.children) CollectLeaves(child, leaves);
}

arrow::io::ReadRange RangeOf(const parquet::ColumnChunkMetaData& chunk) {
  const int64_t dictionary = chunk.has_dictionary_page() ? chunk.dictionary_page_offset() : 0;
  const int64_t data = chunk.data_page_offset();
  return {dictionary > 0 ? std::min(dictionary, data) : data, chunk.total_compressed_size()};
}

/// Checks all the values as one text, which is several times as quick as one by one.
bool IsSoundText(const arrow::Array& column) {
  if (column.type_id() != arrow::Type::STRING) return false;
  const auto& strings = static_cast<const arrow::StringArray&>(column);
  const std::string_view text(strings.GetView(0).begin(),
                              strings.GetView(column.length() - 1).end());
  const auto starts_whole = [&](int64_t row) {
    const std::string_view value = strings.GetView(row);
    return value.empty() || StartsCharacter(value.front());
  };
  return simdjson::validate_utf8(text) &&
         std::ranges::all_of(std::views::iota(int64_t{0}, column.length()), starts_whole);
}

/// Parquet's reader does not check that text is UTF-8, and DuckDB relies on it.
arrow::Result<std::shared_ptr<arrow::Array>> Conform(const std::shared_ptr<arrow::Array>& column,
                                                     const std::shared_ptr<arrow::DataType>& type,
                                                     int64_t rows) {
  if (!column || column->null_count() == rows) return arrow::MakeArrayOfNull(type, rows);
  if (!IsSoundText(*column)) ARROW_RETURN_NOT_OK(column->ValidateFull());
  if (column->type()->Equals(type)) return column;
  return arrow::compute::Cast(*column, type);
}

}  // namespace

ParquetFile::ParquetFile(Inputs& inputs, size_t input) : inputs_(inputs), input_(input) {}
ParquetFile::~ParquetFile() = default;

template <typename Step>
arrow::Status ParquetFile::Named(const Step& step) const {
  arrow::Status status = Guard(step);
  if (status.ok()) return status;
  if (blocks_) ARROW_RETURN_NOT_OK(blocks_->failure());
  return InContext(inputs_.Name(input_), status);
}

arrow::Result<std::unique_ptr<ParquetFile>> ParquetFile::Open(Inputs& inputs, size_t input) {
  auto file = std::make_unique<ParquetFile>(inputs, input);
  ARROW_RETURN_NOT_OK(file->ReadFooter());
  return file;
}

arrow::Status ParquetFile::ReadFooter() {
  std::shared_ptr<arrow::io::RandomAccessFile> file;
  parquet::ReaderProperties properties;
  properties.set_page_checksum_verification(true);
  if (inputs_.Size(input_) <= kSmallBytes) {
    ARROW_ASSIGN_OR_RAISE(auto bytes, inputs_.Read(input_, 0, inputs_.Size(input_)));
    file = std::make_shared<arrow::io::BufferReader>(std::move(bytes));
  } else {
    file = blocks_ = std::make_shared<BlockFile>(inputs_, input_);
    properties.enable_buffered_stream();
  }
  parquet::ArrowReaderProperties conversion;
  conversion.set_pre_buffer(false);
  conversion.set_arrow_extensions_enabled(true);
  // In nanoseconds, the default, the year 9999 would become 1816.
  conversion.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  return Named([&] {
    ARROW_ASSIGN_OR_RAISE(reader_,
                          parquet::arrow::FileReader::Make(
                              arrow::default_memory_pool(),
                              parquet::ParquetFileReader::Open(file, properties), conversion));
    return reader_->GetSchema(&schema_);
  });
}

arrow::Status ParquetFile::Select(std::shared_ptr<arrow::Schema> wanted) {
  wanted_ = std::move(wanted);
  return Named([this] { return StartReading(); });
}

arrow::Status ParquetFile::StartReading() {
  std::vector<int> leaves;
  for (const auto& field : reader_->manifest().schema_fields) {
    if (wanted_->GetFieldIndex(field.field->name()) >= 0) CollectLeaves(field, leaves);
  }
  const std::shared_ptr<parquet::FileMetaData> metadata = reader_->parquet_reader()->metadata();
  std::vector<int> row_groups(metadata->num_row_groups());
  std::ranges::iota(row_groups, 0);
  std::vector<std::vector<arrow::io::ReadRange>> ranges(row_groups.size());
  int64_t plain_bytes = 0;
  int64_t longest_value = 1;
  for (const int number : row_groups) {
    const auto row_group = metadata->RowGroup(number);
    for (const int leaf : leaves) {
      const auto chunk = row_group->ColumnChunk(leaf);
      ranges[number].push_back(RangeOf(*chunk));
      plain_bytes += chunk->total_uncompressed_size();
      if (chunk->type() == parquet::Type::BYTE_ARRAY) {
        longest_value = std::max(longest_value, chunk->total_uncompressed_size());
      }
    }
  }
  if (blocks_) blocks_->Announce(ranges);

  const int64_t rows = std::max<int64_t>(metadata->num_rows(), 1);
  bytes_per_row_ = static_cast<double>(inputs_.Size(input_)) / static_cast<double>(rows);
  const int64_t row_bytes = std::max<int64_t>(plain_bytes / rows, 8 * wanted_->num_fields() + 1);
  max_piece_rows_ = std::clamp<int64_t>(kMaxPieceBytes / row_bytes, 1, kMaxPieceRows);
  // A dictionary stores a long value once for any number of rows, so only decoding shows their
  // size.
  reader_->set_batch_size(
      std::clamp<int64_t>(kWorstPieceBytes / longest_value, 1, max_piece_rows_));
  return reader_->GetRecordBatchReader(row_groups, leaves).Value(&batches_);
}

arrow::Result<Piece> ParquetFile::Next() {
  Piece piece;
  ARROW_RETURN_NOT_OK(Named([&] { return ReadPiece(piece); }));
  return piece;
}

arrow::Status ParquetFile::ReadPiece(Piece& piece) {
  ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::RecordBatch> batch, batches_->Next());
  if (!batch) return arrow::Status::OK();
  const int64_t rows = batch->num_rows();
  const int64_t bytes = arrow::util::TotalBufferSize(*batch) + 1;
  reader_->set_batch_size(
      std::clamp<int64_t>(2 * kMaxPieceBytes * rows / bytes, 1, max_piece_rows_));
  arrow::ArrayVector columns;
  for (const auto& field : wanted_->fields()) {
    const auto column = Conform(batch->GetColumnByName(field->name()), field->type(), rows);
    if (!column.ok()) return InContext("column '" + field->name() + "'", column.status());
    columns.push_back(*column);
  }
  piece = {arrow::RecordBatch::Make(wanted_, rows, std::move(columns)),
           {{input_, rows}},
           static_cast<int64_t>(bytes_per_row_ * static_cast<double>(rows))};
  return arrow::Status::OK();
}

}  // namespace sakia
