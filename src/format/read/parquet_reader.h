// Parquet files to Arrow.
#pragma once

#include <memory>

#include "format/read/reader.h"

namespace sakia {

std::unique_ptr<Reader> MakeParquetReader(Inputs& inputs, ReadOptions options);

}  // namespace sakia
