// The records in a chunk of an NDJSON or JSON file.
#pragma once

#include "format/json/parser.h"
#include "format/read/chunk.h"
#include "format/read/reader.h"

namespace sakia {

arrow::Status VisitJsonRecords(const Chunk& chunk, const ReadOptions& options, JsonParser& parser,
                               const RecordVisitor& visit);

}  // namespace sakia
