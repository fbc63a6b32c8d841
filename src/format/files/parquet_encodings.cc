#include "format/files/parquet_encodings.h"

#include <algorithm>
#include <bitset>
#include <string_view>

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <parquet/statistics.h>

#include "format/files/text_bounds.h"
#include "format/json/key.h"

namespace sakia {
namespace {

parquet::Compression::type ParquetCodec(Codec codec) {
  switch (codec) {
    case Codec::kGzip:
      return parquet::Compression::GZIP;
    case Codec::kZstd:
      return parquet::Compression::ZSTD;
    case Codec::kSnappy:
      return parquet::Compression::SNAPPY;
    default:
      return parquet::Compression::UNCOMPRESSED;
  }
}

/// As Parquet stores it, with a length before each value.
int64_t TextBytes(const arrow::ArrayData& text) {
  if (text.length == 0) return 0;
  const auto* offsets = text.GetValues<int32_t>(1);
  return offsets[text.length] - offsets[0] + (text.length - text.GetNullCount()) * 4;
}

/// Whether a sample of the values repeats enough for a dictionary to repay its hashing, and
/// its page.
bool RepeatsOften(const arrow::ArrayData& leaf) {
  constexpr int64_t kMinBytes = 8 << 10;
  constexpr int64_t kSampleSize = 256;
  if (leaf.type->id() == arrow::Type::DICTIONARY) return true;
  const int width = leaf.type->byte_width();
  const bool is_text = arrow::is_binary_like(leaf.type->id());
  if (!is_text && width <= 0) return false;
  // Parquet stores no number in under four bytes.
  const int64_t bytes =
      is_text ? TextBytes(leaf) : (leaf.length - leaf.GetNullCount()) * std::max(width, 4);
  if (bytes < kMinBytes) return false;

  std::bitset<kSampleSize * 64> seen;
  size_t sampled = 0;
  for (int64_t i = 0; i < leaf.length; i += 1 + leaf.length / kSampleSize) {
    if (leaf.IsNull(i)) continue;
    const auto* offsets = leaf.GetValues<int32_t>(1);
    const std::string_view value =
        is_text ? std::string_view(leaf.GetValues<char>(2, offsets[i]), offsets[i + 1] - offsets[i])
                : std::string_view(leaf.GetValues<char>(1, (leaf.offset + i) * width), width);
    seen.set(JsonKey::Of(value).hash % seen.size());
    ++sampled;
  }
  return (sampled - seen.count()) * 8 > sampled;
}

bool IsLongText(const arrow::ArrayData& leaf) {
  constexpr int64_t kLongTextBytes = 100;
  return arrow::is_binary_like(leaf.type->id()) && TextBytes(leaf) > leaf.length * kLongTextBytes;
}

parquet::EncodedStatistics StatisticsOf(const arrow::BinaryArray& text) {
  parquet::EncodedStatistics statistics;
  statistics.set_null_count(text.null_count());
  if (const std::optional<TextBounds> bounds = BoundsOf(text)) {
    statistics.set_min(std::string(bounds->least)).set_max(std::string(bounds->greatest));
    statistics.is_min_value_exact = statistics.is_max_value_exact = true;
    statistics.ApplyStatSizeLimits(parquet::DEFAULT_MAX_STATISTICS_SIZE);
  }
  return statistics;
}

/// Arrow ends a page only between such runs of values, so long values need short runs.
int64_t ValuesAtOnce(const arrow::RecordBatch& batch) {
  constexpr int64_t kMaxValues = 4096;
  constexpr int64_t kMaxBytes = 1 << 20;
  int64_t bytes = 0;
  for (const auto& column : batch.column_data())
    bytes = std::max(bytes, arrow::util::TotalBufferSize(*column));
  return std::clamp<int64_t>(kMaxBytes * batch.num_rows() / (bytes + 1), 1, kMaxValues);
}

}  // namespace

// Delta encodings would be smaller and quicker, but Spark before 3.3 and others refuse them.
parquet::WriterProperties::Builder FileProperties(Codec codec) {
  parquet::WriterProperties::Builder properties;
  properties.compression(ParquetCodec(codec))
      ->disable_write_page_index()
      ->set_size_statistics_level(parquet::SizeStatisticsLevel::None);
  return properties;
}

arrow::Status ChunkEncodings::StartRowGroup(const arrow::RecordBatch& rows, Codec codec) {
  leaves_.clear();
  next_leaf_ = 0;
  for (const auto& column : rows.columns()) {
    ARROW_RETURN_NOT_OK(AddLeaves(column, /*has_each_row=*/true));
  }
  parquet::WriterProperties::Builder properties = FileProperties(codec);
  properties.write_batch_size(ValuesAtOnce(rows));
  const auto without_and_with_statistics = [&] {
    return std::array{properties.disable_statistics()->build(),
                      properties.enable_statistics()->build()};
  };
  properties.disable_dictionary();
  choices_[0] = without_and_with_statistics();
  properties.enable_dictionary();
  choices_[1] = without_and_with_statistics();
  return arrow::Status::OK();
}

arrow::Status ChunkEncodings::AddLeaves(const std::shared_ptr<arrow::Array>& column,
                                        bool has_each_row) {
  arrow::ArrayVector children;
  if (column->type_id() == arrow::Type::STRUCT) {
    // Flattened, a member is null wherever its struct is.
    ARROW_ASSIGN_OR_RAISE(children, static_cast<const arrow::StructArray&>(*column).Flatten());
  } else if (column->data()->child_data.empty()) {
    leaves_.push_back({column, has_each_row});
  } else {
    for (const auto& child : column->data()->child_data)
      children.push_back(arrow::MakeArray(child));
    has_each_row = false;
  }
  for (const auto& child : children) ARROW_RETURN_NOT_OK(AddLeaves(child, has_each_row));
  return arrow::Status::OK();
}

std::shared_ptr<parquet::WriterProperties> ChunkEncodings::ChooseNext(
    parquet::ColumnChunkMetaDataBuilder& chunk) {
  // Let go of each, so that no rows are held while the next ones are built.
  const auto [leaf, has_each_row] = std::move(leaves_.at(next_leaf_++));
  // No reader skips rows by the least and greatest item of lists, or of long text.
  const bool can_prune = has_each_row && !IsLongText(*leaf->data());
  const bool bounds_text = can_prune && arrow::is_binary_like(leaf->type_id());
  if (bounds_text) chunk.SetStatistics(StatisticsOf(static_cast<const arrow::BinaryArray&>(*leaf)));
  return choices_[RepeatsOften(*leaf->data()) ? 1 : 0][can_prune && !bounds_text ? 1 : 0];
}

}  // namespace sakia
