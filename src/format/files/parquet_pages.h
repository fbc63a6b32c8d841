// Parquet's pages, through our compressors. Arrow compresses gzip with zlib alone, at several times
// the cost, and every codec on one core.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <arrow/io/type_fwd.h>
#include <parquet/column_writer.h>

#include "base/byte_buffer.h"
#include "format/files/compressor.h"
#include "sakia/format.h"

namespace sakia {

/// The pages of one file, a column chunk at a time.
class ParquetPages {
 public:
  ParquetPages(const FormatOptions& options, std::shared_ptr<arrow::io::OutputStream> output);

  /// The result borrows this. Like all of Parquet's writers, it fails by exception.
  std::unique_ptr<parquet::PageWriter> OpenChunk(parquet::ColumnChunkMetaDataBuilder* chunk,
                                                 const parquet::WriterProperties& properties);

  /// What the pages that were written so far take uncompressed, with their headers.
  int64_t plain_bytes() const { return plain_bytes_; }

 private:
  class Chunk;

  /// What a page uses from the start of its compression until it is written.
  struct Workspace {
    ByteBuffer plain;
    ByteBuffer compressed;
  };

  const FormatOptions options_;
  const std::shared_ptr<arrow::io::OutputStream> output_;
  /// For the pages that stay on the writer's thread. Such threads are many and mostly wait for the
  /// store, so they keep no compressor between files. Null leaves the codec to Arrow.
  std::unique_ptr<Compressor> compressor_;
  std::vector<Workspace> workspaces_;
  int64_t plain_bytes_ = 0;
};

}  // namespace sakia
