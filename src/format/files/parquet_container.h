// The frame of a Parquet file around Arrow's own column writers, so that pages go through our
// compressors. Arrow compresses gzip with zlib alone, at several times the cost.
#pragma once

#include <functional>
#include <memory>

#include <arrow/result.h>
#include <parquet/file_writer.h>

#include "sakia/format.h"

namespace sakia {

/// Is called as each column chunk starts, and may add to what the footer says of it.
using ChunkDescriber = std::function<void(parquet::ColumnChunkMetaDataBuilder&)>;

/// Takes its columns one after the other: there are no buffered row groups.
arrow::Result<std::unique_ptr<parquet::ParquetFileWriter>> OpenParquetContainer(
    std::shared_ptr<arrow::io::OutputStream> output, const parquet::SchemaDescriptor& schema,
    std::shared_ptr<parquet::WriterProperties> properties,
    std::shared_ptr<const arrow::KeyValueMetadata> footer, const FormatOptions& options,
    ChunkDescriber describe);

}  // namespace sakia
