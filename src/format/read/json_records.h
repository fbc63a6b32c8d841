// The records of NDJSON and JSON files.
#pragma once

#include <memory>

#include "format/json/parser.h"
#include "format/read/chunk.h"
#include "format/read/reader.h"

namespace sakia {

std::unique_ptr<Splitter> MakeLineSplitter();

/// For any number of objects, and lists of objects, one after the other. See `ReadOptions` for
/// `pandas_json`.
std::unique_ptr<Splitter> MakeJsonSplitter(bool pandas_json);

arrow::Status VisitJsonRecords(const Chunk& chunk, const ReadOptions& options, JsonParser& parser,
                               const RecordVisitor& visit);

}  // namespace sakia
