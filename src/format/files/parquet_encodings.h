// Chooses how each column chunk is written, from its own values.
#pragma once

#include <array>
#include <memory>

#include <arrow/type_fwd.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>

#include "sakia/format.h"

namespace sakia {

/// What holds for all the columns of a file.
parquet::WriterProperties::Builder FileProperties(Codec codec);

/// For one row group. Arrow's own settings for a column go by its dotted path, which is slow to
/// look up and which two columns can share.
class ChunkEncodings {
 public:
  ChunkEncodings() = default;
  ChunkEncodings(const arrow::RecordBatch& rows, Codec codec);

  /// Call it for each chunk in turn. It may add to what the footer says of the chunk.
  std::shared_ptr<parquet::WriterProperties> ChooseNext(parquet::ColumnChunkMetaDataBuilder& chunk);

 private:
  arrow::ArrayDataVector leaves_;
  size_t next_leaf_ = 0;
  /// Without and with a dictionary; within each, without and with Arrow's statistics.
  std::array<std::array<std::shared_ptr<parquet::WriterProperties>, 2>, 2> choices_;
};

}  // namespace sakia
