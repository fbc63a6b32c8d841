// Parquet files: a row group per record batch, and the Arrow schema in the footer.
#pragma once

#include <memory>

#include "sakia/format.h"

namespace sakia {

std::unique_ptr<FormatWriter> MakeParquetWriter(const FormatOptions& options,
                                                std::shared_ptr<arrow::io::OutputStream> output);

}  // namespace sakia
