// The frame of a Parquet file around Arrow's own column writers, so that their pages can be ours
// to compress (parquet_pages.h).
#pragma once

#include <functional>
#include <memory>

#include <arrow/result.h>
#include <parquet/file_writer.h>

#include "sakia/format.h"

namespace sakia {

/// Is called as each column chunk starts, and says how it is written.
using ChunkChooser =
    std::function<std::shared_ptr<parquet::WriterProperties>(parquet::ColumnChunkMetaDataBuilder&)>;

/// Takes its columns one after the other: there are no buffered row groups.
arrow::Result<std::unique_ptr<parquet::ParquetFileWriter>> OpenParquetContainer(
    const std::shared_ptr<arrow::io::OutputStream>& output, const parquet::SchemaDescriptor& schema,
    std::shared_ptr<parquet::WriterProperties> properties,
    std::shared_ptr<const arrow::KeyValueMetadata> footer, const FormatOptions& options,
    ChunkChooser choose);

}  // namespace sakia
