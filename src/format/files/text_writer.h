// JSON, JSONL and CSV files.
#pragma once

#include <memory>

#include "sakia/format.h"

namespace sakia {

std::unique_ptr<FormatWriter> MakeTextWriter(const FormatOptions& options,
                                             std::shared_ptr<arrow::io::OutputStream> output);

}  // namespace sakia
