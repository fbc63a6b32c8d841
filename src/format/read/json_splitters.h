// Cuts NDJSON and JSON files into chunks that have one record on each line.
#pragma once

#include <memory>

#include "format/read/chunk.h"

namespace sakia {

std::unique_ptr<Splitter> MakeLineSplitter();

/// For any number of objects, and lists of objects, one after the other. See `ReadOptions` for
/// `pandas_json`.
std::unique_ptr<Splitter> MakeJsonSplitter(bool pandas_json);

}  // namespace sakia
