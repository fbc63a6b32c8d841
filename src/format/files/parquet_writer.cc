#include "format/files/parquet_writer.h"

#include <string_view>
#include <utility>

#include <arrow/array.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/base64.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>

#include "format/files/parquet_container.h"
#include "format/files/parquet_encodings.h"

namespace sakia {
namespace {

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
      ARROW_RETURN_NOT_OK(encodings_.StartRowGroup(*batch, options_.codec));
      for (const auto& column : batch->columns()) {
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
    const auto properties = FileProperties(options_.codec).build();
    std::shared_ptr<parquet::SchemaDescriptor> schema;
    ARROW_RETURN_NOT_OK(parquet::arrow::ToParquetSchema(first.schema().get(), *properties,
                                                        *arrow_properties, &schema));
    ARROW_ASSIGN_OR_RAISE(const auto arrow_schema, arrow::ipc::SerializeSchema(*first.schema()));
    auto footer = arrow::key_value_metadata(
        {"ARROW:schema"}, {arrow::util::base64_encode(std::string_view(*arrow_schema))});
    ARROW_ASSIGN_OR_RAISE(
        auto container,
        OpenParquetContainer(output_, *schema, properties, std::move(footer), options_,
                             [this](auto& chunk) { return encodings_.ChooseNext(chunk); }));
    return parquet::arrow::FileWriter::Make(arrow::default_memory_pool(), std::move(container),
                                            first.schema(), arrow_properties, &file_);
  }

  const FormatOptions options_;
  const std::shared_ptr<arrow::io::OutputStream> output_;
  ChunkEncodings encodings_;
  std::unique_ptr<parquet::arrow::FileWriter> file_;
};

}  // namespace

std::unique_ptr<FormatWriter> MakeParquetWriter(const FormatOptions& options,
                                                std::shared_ptr<arrow::io::OutputStream> output) {
  return std::make_unique<ParquetWriter>(options, std::move(output));
}

}  // namespace sakia
