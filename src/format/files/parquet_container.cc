#include "format/files/parquet_container.h"

#include <optional>
#include <utility>

#include <arrow/io/interfaces.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/column_writer.h>
#include <parquet/exception.h>
#include <parquet/file_writer.h>
#include <parquet/metadata.h>

#include "format/files/parquet_pages.h"

// The interfaces here report failure by exception; Arrow's writer turns it back into a status.

namespace sakia {
namespace {

/// What all the row groups of a file share.
struct FileOutput {
  std::shared_ptr<arrow::io::OutputStream> stream;
  std::shared_ptr<parquet::WriterProperties> properties;
  ParquetPages pages;
  ChunkChooser choose;
};

class RowGroup final : public parquet::RowGroupWriter::Contents {
 public:
  RowGroup(FileOutput& output, parquet::RowGroupMetaDataBuilder* metadata)
      : output_(output), metadata_(metadata), bytes_before_(output.pages.plain_bytes()) {}

  parquet::ColumnWriter* NextColumn() override {
    CloseColumn();
    parquet::ColumnChunkMetaDataBuilder* chunk = metadata_->NextColumnChunk();
    column_properties_ = output_.choose(*chunk);
    column_ = parquet::ColumnWriter::Make(
        chunk, output_.pages.OpenChunk(chunk, *column_properties_), column_properties_.get());
    return column_.get();
  }

  void Close() override {
    if (!CloseColumn()) return;
    metadata_->set_num_rows(rows_);
    metadata_->Finish(total_bytes_written());
  }

  int num_columns() const override { return metadata_->num_columns(); }
  int current_column() const override { return metadata_->current_column(); }
  int64_t num_rows() const override { return rows_; }
  int64_t total_bytes_written() const override {
    return output_.pages.plain_bytes() - bytes_before_;
  }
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
    closing->Close();
    compressed_bytes_ += closing->total_compressed_bytes_written();
    rows_ = closing->rows_written();
    return true;
  }

  FileOutput& output_;
  parquet::RowGroupMetaDataBuilder* metadata_;
  const int64_t bytes_before_;
  std::shared_ptr<parquet::WriterProperties> column_properties_;
  std::shared_ptr<parquet::ColumnWriter> column_;
  int64_t rows_ = 0;

  int64_t compressed_bytes_ = 0;
};

class File final : public parquet::ParquetFileWriter::Contents {
 public:
  File(FileOutput output, const parquet::SchemaDescriptor& columns,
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

  FileOutput output_;
  std::unique_ptr<parquet::FileMetaDataBuilder> metadata_;
  std::optional<parquet::RowGroupWriter> row_group_;
  int64_t rows_ = 0;
  int row_groups_ = 0;
  bool closed_ = false;
};

}  // namespace

arrow::Result<std::unique_ptr<parquet::ParquetFileWriter>> OpenParquetContainer(
    const std::shared_ptr<arrow::io::OutputStream>& output, const parquet::SchemaDescriptor& schema,
    std::shared_ptr<parquet::WriterProperties> properties,
    std::shared_ptr<const arrow::KeyValueMetadata> footer, const FormatOptions& options,
    ChunkChooser choose) {
  ARROW_RETURN_NOT_OK(output->Write(parquet::kParquetMagic, sizeof(parquet::kParquetMagic)));
  FileOutput shared{output, std::move(properties), ParquetPages(options, output),
                    std::move(choose)};
  auto writer = std::make_unique<parquet::ParquetFileWriter>();
  writer->Open(std::make_unique<File>(std::move(shared), schema, std::move(footer)));
  return writer;
}

}  // namespace sakia
