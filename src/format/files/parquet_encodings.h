// Chooses how each column chunk is written, from its own values.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include <arrow/type_fwd.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>

#include "sakia/format.h"

namespace sakia {

/// What holds for all the columns of a file.
parquet::WriterProperties::Builder FileProperties(Codec codec);

/// Holds a few sets of settings, and picks one for each chunk.
/// Arrow's own settings for a column go by its dotted path, which is slow to
/// look up and which two columns can share.
class ChunkEncodings {
 public:
  /// Holds on to each column of `rows` until its chunk starts.
  arrow::Status StartRowGroup(const arrow::RecordBatch& rows, Codec codec);

  /// Call it for each chunk in turn. It may add to what the footer says of the chunk.
  std::shared_ptr<parquet::WriterProperties> ChooseNext(parquet::ColumnChunkMetaDataBuilder& chunk);

 private:
  struct Leaf {
    std::shared_ptr<arrow::Array> values;
    bool has_each_row;  ///< One value for each row, as outside lists.
  };

  /// In the order of Parquet's columns.
  arrow::Status AddLeaves(const std::shared_ptr<arrow::Array>& column, bool has_each_row);

  std::vector<Leaf> leaves_;
  size_t next_leaf_ = 0;
  /// Without and with a dictionary; within each, without and with Arrow's statistics.
  std::array<std::array<std::shared_ptr<parquet::WriterProperties>, 2>, 2> choices_;
};

}  // namespace sakia
