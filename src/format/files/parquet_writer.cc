#include "format/files/parquet_writer.h"

#include <algorithm>
#include <bitset>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/array.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/base64.h>
#include <arrow/util/byte_size.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>
#include <parquet/exception.h>
#include <parquet/file_writer.h>
#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include "format/files/parquet_container.h"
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

/// In the order of Parquet's columns.
void CollectLeaves(const arrow::ArrayData& data, std::vector<const arrow::ArrayData*>& leaves) {
  if (data.child_data.empty()) leaves.push_back(&data);
  for (const auto& child : data.child_data) CollectLeaves(*child, leaves);
}

/// Whether a sample of the values repeats enough for a dictionary to repay its hashing.
bool RepeatsOften(const arrow::ArrayData& leaf) {
  constexpr int64_t kSampleSize = 256;
  const int width = leaf.type->byte_width();
  const bool is_text = arrow::is_binary_like(leaf.type->id());
  if (!is_text && width <= 0) return false;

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

/// Whether a reader could skip rows by the column's least and greatest value. None does so for the
/// items of lists, or for long text.
bool CanPrune(const parquet::ColumnDescriptor& column, const arrow::ArrayData& leaf) {
  constexpr int64_t kLongTextBytes = 100;
  if (column.max_repetition_level() > 0) return false;
  if (!arrow::is_binary_like(leaf.type->id()) || leaf.length == 0) return true;
  const auto* offsets = leaf.GetValues<int32_t>(1);
  return offsets[leaf.length] - offsets[0] < leaf.length * kLongTextBytes;
}

bool IsTopLevelText(const parquet::ColumnDescriptor& column, const arrow::ArrayData& leaf) {
  return column.schema_node()->parent()->parent() == nullptr &&
         arrow::is_binary_like(leaf.type->id());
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

class ParquetWriter final : public FormatWriter {
 public:
  ParquetWriter(const FormatOptions& options, std::shared_ptr<arrow::io::OutputStream> output)
      : options_(options), output_(std::move(output)) {}

  arrow::Status Write(Rows& rows) override {
    while (true) {
      ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::RecordBatch> batch, rows.NextArrow());
      if (!batch) return arrow::Status::OK();
      if (!file_) ARROW_RETURN_NOT_OK(Open(*batch));
      if (!batch->schema()->Equals(*file_->schema())) {
        return arrow::Status::Invalid("the columns changed, and one Parquet file has one schema");
      }
      ARROW_RETURN_NOT_OK(file_->NewRowGroup());
      for (const auto& column : batch->columns()) {
        column_ = column.get();
        ARROW_RETURN_NOT_OK(file_->WriteColumnChunk(*column));
      }
    }
  }

  arrow::Status Finish() override {
    return file_ ? file_->Close() : arrow::Status::Invalid("a Parquet file needs rows");
  }

 private:
  arrow::Status Open(const arrow::RecordBatch& first) {
    if (first.num_columns() == 0) return arrow::Status::Invalid("the records have no property");
    const auto arrow_properties = parquet::default_arrow_writer_properties();
    parquet::WriterProperties::Builder properties;
    properties.compression(ParquetCodec(options_.codec))
        ->disable_dictionary()
        ->disable_write_page_index()
        ->set_size_statistics_level(parquet::SizeStatisticsLevel::None)
        ->write_batch_size(ValuesAtOnce(first));

    std::shared_ptr<parquet::SchemaDescriptor> schema;
    ARROW_RETURN_NOT_OK(parquet::arrow::ToParquetSchema(first.schema().get(), *properties.build(),
                                                        *arrow_properties, &schema));
    std::vector<const arrow::ArrayData*> leaves;
    for (const auto& column : first.column_data()) CollectLeaves(*column, leaves);
    for (int i = 0; const arrow::ArrayData* leaf : leaves) {
      ChooseEncoding(*schema->Column(i++), *leaf, properties);
    }

    ARROW_ASSIGN_OR_RAISE(const auto arrow_schema, arrow::ipc::SerializeSchema(*first.schema()));
    auto footer = arrow::key_value_metadata(
        {"ARROW:schema"}, {arrow::util::base64_encode(std::string_view(*arrow_schema))});
    ARROW_ASSIGN_OR_RAISE(
        auto container,
        OpenParquetContainer(output_, *schema, properties.build(), std::move(footer), options_,
                             [this](auto& chunk) { Describe(chunk); }));
    return parquet::arrow::FileWriter::Make(arrow::default_memory_pool(), std::move(container),
                                            first.schema(), arrow_properties, &file_);
  }

  /// Delta encodings would be smaller and quicker, but Spark before 3.3 and others refuse them.
  void ChooseEncoding(const parquet::ColumnDescriptor& column, const arrow::ArrayData& leaf,
                      parquet::WriterProperties::Builder& properties) {
    if (RepeatsOften(leaf)) properties.enable_dictionary(column.path());
    const bool can_prune = CanPrune(column, leaf);
    bounds_text_.push_back(can_prune && IsTopLevelText(column, leaf));
    if (!can_prune || bounds_text_.back()) properties.disable_statistics(column.path());
  }

  void Describe(parquet::ColumnChunkMetaDataBuilder& chunk) {
    if (!bounds_text_[chunks_++ % bounds_text_.size()]) return;
    chunk.SetStatistics(StatisticsOf(static_cast<const arrow::BinaryArray&>(*column_)));
  }

  const FormatOptions options_;
  const std::shared_ptr<arrow::io::OutputStream> output_;
  std::vector<bool> bounds_text_;  ///< For each leaf: whether `Describe` gives its statistics.
  size_t chunks_ = 0;
  const arrow::Array* column_ = nullptr;  ///< The one that is being written.
  std::unique_ptr<parquet::arrow::FileWriter> file_;
};

}  // namespace

std::unique_ptr<FormatWriter> MakeParquetWriter(const FormatOptions& options,
                                                std::shared_ptr<arrow::io::OutputStream> output) {
  return std::make_unique<ParquetWriter>(options, std::move(output));
}

}  // namespace sakia
