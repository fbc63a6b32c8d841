#include "sakia/format.h"

#include <array>
#include <utility>

#include "format/files/parquet_writer.h"
#include "format/files/text_writer.h"

namespace sakia {
namespace {

struct FormatTraits {
  RowForm row_form;
  std::string_view extension;
  std::string_view content_type;
};

const FormatTraits& TraitsOf(Format format) {
  static constexpr std::array<FormatTraits, 4> kInEnumOrder = {{
      {RowForm::kJsonLines, ".json", "application/json"},
      {RowForm::kJsonLines, ".jsonl", "application/x-ndjson"},
      {RowForm::kCsv, ".csv", "text/csv"},
      {RowForm::kArrow, ".parquet", "application/vnd.apache.parquet"},
  }};
  return kInEnumOrder[static_cast<size_t>(format)];
}

}  // namespace

arrow::Status FormatOptions::Check() const {
  if (codec == Codec::kSnappy && format != Format::kParquet) {
    return arrow::Status::Invalid("snappy is for Parquet only; use gzip, zstd or none");
  }
  const int max_level = codec == Codec::kGzip ? 9 : 19;
  if ((codec == Codec::kGzip || codec == Codec::kZstd) && level &&
      (*level < 1 || *level > max_level)) {
    return arrow::Status::Invalid("this codec's levels are 1 to ", max_level);
  }
  return arrow::Status::OK();
}

RowForm FormatOptions::row_form() const { return TraitsOf(format).row_form; }

std::string FormatOptions::extension() const {
  return std::string(TraitsOf(format).extension).append(codec_extension());
}

std::string_view FormatOptions::codec_extension() const {
  if (format == Format::kParquet || codec == Codec::kNone) return "";
  return codec == Codec::kGzip ? ".gz" : ".zst";
}

std::string_view FormatOptions::content_type() const {
  if (codec_extension().empty()) return TraitsOf(format).content_type;
  return codec == Codec::kGzip ? "application/gzip" : "application/zstd";
}

arrow::Result<std::unique_ptr<FormatWriter>> FormatWriter::Make(
    const FormatOptions& options, std::shared_ptr<arrow::io::OutputStream> output) {
  ARROW_RETURN_NOT_OK(options.Check());
  if (options.format == Format::kParquet) return MakeParquetWriter(options, std::move(output));
  return MakeTextWriter(options, std::move(output));
}

}  // namespace sakia
