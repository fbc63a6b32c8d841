// Arrow values as text and as JSON, with nothing lost.
#pragma once

#include <cstdint>
#include <string>

#include "base/byte_buffer.h"
#include "format/values/source.h"

namespace sakia::values {

/// Numbers have the fewest digits that read back the same, times are ISO 8601, bytes are `\x` and
/// hex digits, and nested values are JSON.
void AppendText(const Source& source, int64_t at, ByteBuffer& out);

/// What JSON has no type for is a string of its text. `at` may be `Source::kNull`.
void AppendJson(const Source& source, int64_t at, ByteBuffer& out);

/// The start of the value as JSON, short enough for a message.
std::string Excerpt(const Source& source, int64_t at);

}  // namespace sakia::values
