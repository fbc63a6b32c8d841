#include "format/read/chunk_stream.h"

#include <algorithm>

#include "base/utf8.h"
#include "format/read/csv_records.h"
#include "format/read/json_splitters.h"
#include "sakia/error.h"

namespace sakia {
namespace {

constexpr int64_t kBatchBytes = 768 << 10;
constexpr size_t kBatchFiles = 256;
constexpr size_t kMaxRecordBytes = 256 << 20;

}  // namespace

std::unique_ptr<Splitter> ChunkStream::MakeSplitter() const {
  if (options_.format == Format::kCsv) return MakeCsvSplitter(options_.csv);
  if (options_.format == Format::kJson) return MakeJsonSplitter(options_.pandas_json);
  return MakeLineSplitter();
}

arrow::Status ChunkStream::Fill(Chunk& chunk) {
  chunk.input = text_.input();
  const auto named = [&](const arrow::Status& status) {
    return status.ok() ? status : InContext(inputs_.Name(chunk.input), status);
  };
  // Doubling keeps the cost of a long record in step with its length.
  const size_t wanted = std::clamp<size_t>(2 * splitter_->size(), kBatchBytes, kMaxRecordBytes + 1);
  bool at_end = false;
  while (!at_end && splitter_->size() < wanted) {
    ARROW_ASSIGN_OR_RAISE(std::string_view bytes, text_.Read());
    at_end = bytes.empty();
    if (std::exchange(at_file_start_, false)) bytes = WithoutByteOrderMark(bytes);
    ARROW_RETURN_NOT_OK(named(splitter_->Add(bytes)));
  }
  ARROW_RETURN_NOT_OK(named(splitter_->Cut(at_end, chunk)));
  if (splitter_->size() > kMaxRecordBytes) {
    return named(arrow::Status::Invalid("a record is longer than ", kMaxRecordBytes >> 20, " MiB"));
  }
  if (at_end) splitter_ = nullptr;
  return arrow::Status::OK();
}

arrow::Result<ChunkBatch> ChunkStream::Next() {
  ChunkBatch batch;
  while (batch.text_bytes < kBatchBytes / 2 && batch.chunks.size() < kBatchFiles) {
    if (!splitter_) {
      ARROW_ASSIGN_OR_RAISE(at_file_start_, text_.NextFile());
      if (!at_file_start_) break;
      splitter_ = MakeSplitter();
    }
    ARROW_RETURN_NOT_OK(Fill(batch.chunks.emplace_back()));
    batch.text_bytes += static_cast<int64_t>(batch.chunks.back().text.size());
  }
  batch.stored_bytes = text_.TakeStoredBytes();
  return batch;
}

}  // namespace sakia
