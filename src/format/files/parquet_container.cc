#include "format/files/parquet_container.h"

#include <cstring>
#include <optional>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/column_writer.h>
#include <parquet/exception.h>
#include <parquet/file_writer.h>
#include <parquet/metadata.h>

#include "format/files/compressor.h"

// The interfaces here report failure by exception; Arrow's writer turns it back into a status.

namespace sakia {
namespace {

/// What all the pages of a file share.
struct PageOutput {
  std::shared_ptr<arrow::io::OutputStream> stream;
  std::shared_ptr<parquet::WriterProperties> properties;
  std::unique_ptr<Compressor> compressor;  ///< Null leaves the codec to Arrow.
  int level;
  ChunkDescriber describe;
  ByteBuffer compressed{};
};

class Pages final : public parquet::PageWriter {
 public:
  Pages(PageOutput& output, parquet::ColumnChunkMetaDataBuilder* column) : output_(output) {
    // Arrow compresses a dictionary page by itself. Where there is none, spare it the set-up.
    const auto path = column->descr()->path();
    auto codec = output.properties->compression(path);
    parquet::CodecOptions options;
    if (output.compressor && output.properties->dictionary_enabled(path)) {
      options.compression_level = output.level;
    } else if (output.compressor) {
      codec = parquet::Compression::UNCOMPRESSED;
    }
    pages_ = Open(output.stream, codec, column, -1, -1, arrow::default_memory_pool(), false,
                  nullptr, nullptr, false, nullptr, nullptr, options);
  }

  bool has_compressor() override { return output_.compressor || pages_->has_compressor(); }

  void Compress(const arrow::Buffer& page, arrow::ResizableBuffer* result) override {
    if (!output_.compressor) {
      pages_->Compress(page, result);
      return;
    }
    ByteBuffer& bytes = output_.compressed;
    bytes.Truncate(0);
    PARQUET_THROW_NOT_OK(output_.compressor->Compress(std::string_view(page), true, bytes));
    PARQUET_THROW_NOT_OK(result->Resize(static_cast<int64_t>(bytes.size()), false));
    std::memcpy(result->mutable_data(), bytes.data(), bytes.size());
  }

  int64_t WriteDataPage(const parquet::DataPage& page) override {
    return pages_->WriteDataPage(page);
  }
  int64_t WriteDictionaryPage(const parquet::DictionaryPage& page) override {
    return pages_->WriteDictionaryPage(page);
  }
  void Close(bool has_dictionary, bool fallback) override {
    pages_->Close(has_dictionary, fallback);
  }
  int64_t total_compressed_bytes_written() const override {
    return pages_->total_compressed_bytes_written();
  }

 private:
  PageOutput& output_;
  std::unique_ptr<parquet::PageWriter> pages_;
};

class RowGroup final : public parquet::RowGroupWriter::Contents {
 public:
  RowGroup(PageOutput& output, parquet::RowGroupMetaDataBuilder* metadata)
      : output_(output), metadata_(metadata) {}

  parquet::ColumnWriter* NextColumn() override {
    CloseColumn();
    parquet::ColumnChunkMetaDataBuilder* chunk = metadata_->NextColumnChunk();
    output_.describe(*chunk);
    column_ = parquet::ColumnWriter::Make(chunk, std::make_unique<Pages>(output_, chunk),
                                          output_.properties.get());
    return column_.get();
  }

  void Close() override {
    if (!CloseColumn()) return;
    metadata_->set_num_rows(rows_);
    metadata_->Finish(bytes_);
  }

  int num_columns() const override { return metadata_->num_columns(); }
  int current_column() const override { return metadata_->current_column(); }
  int64_t num_rows() const override { return rows_; }
  int64_t total_bytes_written() const override { return bytes_; }
  int64_t total_compressed_bytes_written() const override { return compressed_bytes_; }

  bool buffered() const override { return false; }
  int64_t total_compressed_bytes() const override { return 0; }
  parquet::RowGroupWriter::BufferedStats EstimatedBufferedStats() const override { return {}; }
  parquet::ColumnWriter* column(int /*index*/) override {
    throw parquet::ParquetException("the row group is not buffered");
  }

 private:
  /// Whether one was open.
  bool CloseColumn() {
    const std::shared_ptr<parquet::ColumnWriter> closing = std::move(column_);
    if (!closing) return false;
    bytes_ += closing->Close();
    compressed_bytes_ += closing->total_compressed_bytes_written();
    rows_ = closing->rows_written();
    return true;
  }

  PageOutput& output_;
  parquet::RowGroupMetaDataBuilder* metadata_;
  std::shared_ptr<parquet::ColumnWriter> column_;
  int64_t rows_ = 0;
  int64_t bytes_ = 0;
  int64_t compressed_bytes_ = 0;
};

class File final : public parquet::ParquetFileWriter::Contents {
 public:
  File(PageOutput output, const parquet::SchemaDescriptor& columns,
       std::shared_ptr<const arrow::KeyValueMetadata> footer)
      : Contents(std::static_pointer_cast<parquet::schema::GroupNode>(columns.schema_root()),
                 std::move(footer)),
        output_(std::move(output)),
        metadata_(parquet::FileMetaDataBuilder::Make(&schema_, output_.properties)) {}

  parquet::RowGroupWriter* AppendRowGroup() override {
    CloseRowGroup();
    ++row_groups_;
    return &row_group_.emplace(std::make_unique<RowGroup>(output_, metadata_->AppendRowGroup()));
  }

  void Close() override {
    if (std::exchange(closed_, true)) return;
    CloseRowGroup();
    file_metadata_ = metadata_->Finish(key_value_metadata_);
    parquet::WriteFileMetaData(*file_metadata_, output_.stream.get());
  }

  void AddKeyValueMetadata(const std::shared_ptr<const arrow::KeyValueMetadata>& more) override {
    key_value_metadata_ = key_value_metadata_->Merge(*more);
  }

  int64_t num_rows() const override { return rows_; }
  int num_columns() const override { return schema_.num_columns(); }
  int num_row_groups() const override { return row_groups_; }
  const std::shared_ptr<parquet::WriterProperties>& properties() const override {
    return output_.properties;
  }
  parquet::RowGroupWriter* AppendBufferedRowGroup() override {
    throw parquet::ParquetException("row groups are not buffered");
  }

 private:
  void CloseRowGroup() {
    if (!row_group_) return;
    row_group_->Close();
    rows_ += row_group_->num_rows();
    row_group_.reset();
  }

  PageOutput output_;
  std::unique_ptr<parquet::FileMetaDataBuilder> metadata_;
  std::optional<parquet::RowGroupWriter> row_group_;
  int64_t rows_ = 0;
  int row_groups_ = 0;
  bool closed_ = false;
};

}  // namespace

arrow::Result<std::unique_ptr<parquet::ParquetFileWriter>> OpenParquetContainer(
    std::shared_ptr<arrow::io::OutputStream> output, const parquet::SchemaDescriptor& schema,
    std::shared_ptr<parquet::WriterProperties> properties,
    std::shared_ptr<const arrow::KeyValueMetadata> footer, const FormatOptions& options,
    ChunkDescriber describe) {
  ARROW_RETURN_NOT_OK(output->Write(parquet::kParquetMagic, sizeof(parquet::kParquetMagic)));
  PageOutput pages{std::move(output), std::move(properties), Compressor::Make(options),
                   options.level.value_or(1), std::move(describe)};
  auto writer = std::make_unique<parquet::ParquetFileWriter>();
  writer->Open(std::make_unique<File>(std::move(pages), schema, std::move(footer)));
  return writer;
}

}  // namespace sakia
