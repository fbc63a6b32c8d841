// The rows of CSV files, as JSON records, so that one inference and one encoder serve both.
#pragma once

#include <memory>

#include "format/read/chunk.h"
#include "format/read/reader.h"

namespace sakia {

std::unique_ptr<Splitter> MakeCsvSplitter(const CsvOptions& options);

/// An empty cell is left out, but `""` is an empty string. A cell is a number or a boolean only
/// where JSON would spell it so. A row with no value is skipped.
arrow::Status VisitCsvRecords(const Chunk& chunk, const RecordVisitor& visit);

}  // namespace sakia
