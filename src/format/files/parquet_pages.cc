#include "format/files/parquet_pages.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include <arrow/buffer.h>
#include <parquet/column_page.h>
#include <parquet/exception.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>

#include "base/ahead.h"

namespace sakia {
namespace {

/// Smaller files come in numbers that keep all cores busy. Past this size, one may be alone.
constexpr int64_t kLargeFileBytes = 8 << 20;
/// A smaller page is compressed sooner than another thread wakes.
constexpr int kSmallPageBytes = 32 << 10;
/// One thread encodes pages about as fast as this many compress them.
constexpr int kMaxPagesAtOnce = 8;

/// `page` with `bytes` compressed as its content, which lies in `out`.
arrow::Result<parquet::DataPageV1> Compressed(const parquet::DataPageV1& page,
                                              std::string_view bytes, Compressor& compressor,
                                              ByteBuffer& out) {
  out.Truncate(0);
  ARROW_RETURN_NOT_OK(compressor.Compress(bytes, /*last=*/true, out));
  return parquet::DataPageV1(std::make_shared<arrow::Buffer>(out.view()), page.num_values(),
                             page.encoding(), page.definition_level_encoding(),
                             page.repetition_level_encoding(), page.uncompressed_size(),
                             page.statistics(), page.first_row_index());
}

/// A compressor can take tens of megabytes, so each thread keeps one for all files.
arrow::Result<parquet::DataPageV1> CompressedOnPool(const parquet::DataPageV1& page,
                                                    std::string_view bytes,
                                                    const FormatOptions& options, ByteBuffer& out) {
  thread_local std::unique_ptr<Compressor> kept;
  thread_local std::pair<Codec, std::optional<int>> kept_for;
  const std::pair wanted(options.codec, options.level);
  auto compressor = kept && kept_for == wanted ? std::move(kept) : Compressor::Make(options);
  ARROW_ASSIGN_OR_RAISE(auto compressed, Compressed(page, bytes, *compressor, out));
  kept = std::move(compressor);
  kept_for = wanted;
  return compressed;
}

}  // namespace

class ParquetPages::Chunk final : public parquet::PageWriter {
 public:
  Chunk(ParquetPages& file, std::unique_ptr<parquet::PageWriter> pages)
      : file_(file), pages_(std::move(pages)), compressing_(ComputePool(), workspaces().size()) {}

  // Arrow's column writer would call these for a page at a time, and wait.
  bool has_compressor() override { return !compresses() && pages_->has_compressor(); }
  void Compress(const arrow::Buffer& page, arrow::ResizableBuffer* result) override {
    pages_->Compress(page, result);
  }

  // These two may return before a page is written, so `plain_bytes` has the sizes instead.
  int64_t WriteDataPage(const parquet::DataPage& page) override {
    const auto& plain = static_cast<const parquet::DataPageV1&>(page);
    if (!compresses()) {
      Write(plain);
    } else if (!compressing_.empty() || IsWorthAnotherThread(page)) {
      StartCompressing(plain);
    } else {
      Write(Compressed(plain, std::string_view(*page.buffer()), *file_.compressor_,
                       workspaces().front().compressed));
    }
    has_page_ = true;
    return 0;
  }
  int64_t WriteDictionaryPage(const parquet::DictionaryPage& page) override {
    file_.plain_bytes_ += pages_->WriteDictionaryPage(page);
    return 0;
  }

  void Close(bool has_dictionary, bool fallback) override {
    while (!compressing_.empty()) Write(compressing_.Pop());
    pages_->Close(has_dictionary, fallback);
  }

  int64_t total_compressed_bytes_written() const override {
    return pages_->total_compressed_bytes_written();
  }

 private:
  std::vector<Workspace>& workspaces() const { return file_.workspaces_; }
  bool compresses() const { return file_.compressor_ != nullptr; }

  /// A chunk's first page may be its only one, which would be waited for at once.
  bool IsWorthAnotherThread(const parquet::DataPage& page) const {
    return has_page_ && file_.plain_bytes_ >= kLargeFileBytes && page.size() >= kSmallPageBytes;
  }

  void StartCompressing(const parquet::DataPageV1& page) {
    if (!compressing_.has_room()) Write(compressing_.Pop());
    Workspace& workspace = workspaces()[pages_started_++ % workspaces().size()];
    // The column writer puts its next page in the same memory.
    workspace.plain.Truncate(0);
    workspace.plain.Append(std::string_view(*page.buffer()));
    compressing_.Push([page, &workspace, options = file_.options_] {
      return CompressedOnPool(page, workspace.plain.view(), options, workspace.compressed);
    });
  }

  void Write(const arrow::Result<parquet::DataPageV1>& page) {
    PARQUET_THROW_NOT_OK(page.status());
    file_.plain_bytes_ += pages_->WriteDataPage(*page);
  }

  ParquetPages& file_;
  const std::unique_ptr<parquet::PageWriter> pages_;
  Ahead<parquet::DataPageV1> compressing_;
  size_t pages_started_ = 0;
  bool has_page_ = false;
};

ParquetPages::ParquetPages(const FormatOptions& options,
                           std::shared_ptr<arrow::io::OutputStream> output)
    : options_(options),
      output_(std::move(output)),
      compressor_(Compressor::Make(options)),
      workspaces_(std::min(2 * UsableCores(), kMaxPagesAtOnce)) {}

std::unique_ptr<parquet::PageWriter> ParquetPages::OpenChunk(
    parquet::ColumnChunkMetaDataBuilder* chunk, const parquet::WriterProperties& properties) {
  // Arrow compresses a dictionary page by itself. Where there is none, spare it the set-up.
  const parquet::ColumnProperties& column = properties.default_column_properties();
  auto codec = column.compression();
  parquet::CodecOptions codec_options;
  if (compressor_) {
    if (column.dictionary_enabled()) {
      codec_options.compression_level = options_.level.value_or(1);
    } else {
      codec = parquet::Compression::UNCOMPRESSED;
    }
  }
  return std::make_unique<Chunk>(
      *this,
      parquet::PageWriter::Open(output_, codec, chunk, -1, -1, arrow::default_memory_pool(), false,
                                nullptr, nullptr, false, nullptr, nullptr, codec_options));
}

}  // namespace sakia
