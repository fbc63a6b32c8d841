// Rows as JSON lines and as CSV.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "format/rows/encoder.h"

namespace sakia {

std::unique_ptr<RowEncoder> MakeJsonRowEncoder(const Column& layout, const RowOptions& options);
std::unique_ptr<RowEncoder> MakeCsvRowEncoder(const Column& layout, const RowOptions& options);

std::string CsvHeader(const Column& layout);

/// Quotes `text` where RFC 4180 asks for it, and where it is empty, since nothing stands for null.
void AppendCsvField(std::string_view text, ByteBuffer& out);

/// Writes the times into the gaps that the encoders left in `rows` for the layout's stamps.
void FillStamps(const Column& layout, const Stamps& stamps, std::span<char> rows);

}  // namespace sakia
