// Values as Python's JSON writers spell them, for text that users compare byte for byte.
#pragma once

#include "base/byte_buffer.h"
#include "format/json/value.h"

namespace sakia {

/// With `", "` and `": "`, only ASCII, and numbers as Python's `Decimal` prints them.
void AppendPythonJson(const JsonValue& value, ByteBuffer& out);

}  // namespace sakia
