#include "format/files/text_writer.h"

#include <string>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include "format/files/compressor.h"

namespace sakia {
namespace {

class TextWriter final : public FormatWriter {
 public:
  TextWriter(const FormatOptions& options, std::shared_ptr<arrow::io::OutputStream> output)
      : is_list_(options.format == Format::kJson),
        compressor_(Compressor::Make(options)),
        output_(std::move(output)) {}

  arrow::Status Write(Rows& rows) override {
    if (!header_) {
      header_ = rows.csv_header();
      ARROW_RETURN_NOT_OK(Put(arrow::Buffer::FromString(is_list_ ? "[" : *header_)));
    } else if (header_ != rows.csv_header()) {
      return arrow::Status::Invalid("the columns changed, and one CSV file has one header");
    }
    while (true) {
      ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Buffer> text, rows.NextText());
      if (!text) return arrow::Status::OK();
      ARROW_RETURN_NOT_OK(is_list_ ? PutListItems(text) : Put(text));
    }
  }

  arrow::Status Finish() override {
    return Put(arrow::Buffer::FromString(is_list_ ? "]" : ""), /*last=*/true);
  }

 private:
  arrow::Status PutListItems(const std::shared_ptr<arrow::Buffer>& lines) {
    const std::string_view text(*lines);
    for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at)) {
      lines->mutable_data()[at] = ',';
    }
    if (std::exchange(has_items_, true)) ARROW_RETURN_NOT_OK(Put(arrow::Buffer::FromString(",")));
    return Put(arrow::SliceBuffer(lines, 0, lines->size() - 1));
  }

  arrow::Status Put(const std::shared_ptr<arrow::Buffer>& text, bool last = false) {
    if (!compressor_) return output_->Write(text);
    compressed_.Truncate(0);
    ARROW_RETURN_NOT_OK(compressor_->Compress(std::string_view(*text), last, compressed_));
    return output_->Write(compressed_.view());
  }

  const bool is_list_;
  const std::unique_ptr<Compressor> compressor_;
  const std::shared_ptr<arrow::io::OutputStream> output_;
  ByteBuffer compressed_;
  std::optional<std::string> header_;
  bool has_items_ = false;
};

}  // namespace

std::unique_ptr<FormatWriter> MakeTextWriter(const FormatOptions& options,
                                             std::shared_ptr<arrow::io::OutputStream> output) {
  return std::make_unique<TextWriter>(options, std::move(output));
}

}  // namespace sakia
