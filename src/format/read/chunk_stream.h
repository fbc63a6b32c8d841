// Text files to batches of chunks, each worth handing to a thread.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "format/read/chunk.h"
#include "format/read/reader.h"
#include "format/read/text_stream.h"

namespace sakia {

struct ChunkBatch {
  std::vector<Chunk> chunks;  ///< None at the end.
  int64_t text_bytes = 0;
  int64_t stored_bytes = 0;
};

class ChunkStream {
 public:
  /// Borrows `inputs` and `options`.
  ChunkStream(Inputs& inputs, const ReadOptions& options, std::vector<size_t> order,
              int64_t max_bytes_ahead)
      : inputs_(inputs), options_(options), text_(inputs, std::move(order), max_bytes_ahead) {}

  /// A part of a large file, or many small ones. Errors name the file.
  arrow::Result<ChunkBatch> Next();

 private:
  std::unique_ptr<Splitter> MakeSplitter() const;
  arrow::Status Fill(Chunk& chunk);

  Inputs& inputs_;
  const ReadOptions& options_;
  TextStream text_;
  std::unique_ptr<Splitter> splitter_;  ///< Null between files.
  bool at_file_start_ = false;
};

}  // namespace sakia
