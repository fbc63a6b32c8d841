// Values to JSON text.
#pragma once

#include <string>
#include <string_view>

#include "base/byte_buffer.h"
#include "format/json/value.h"

namespace sakia {

/// JSON has no `NaN` or `Infinity`.
enum class NonFinite : uint8_t { kBare, kAsString };

/// Appends `value` with no white space. Strings and numbers keep their own spelling.
void AppendCompactJson(const JsonValue& value, ByteBuffer& out,
                       NonFinite non_finite = NonFinite::kBare);
std::string CompactJson(const JsonValue& value, NonFinite non_finite = NonFinite::kBare);

/// The start of `CompactJson(value)`, short enough for a message.
std::string Excerpt(const JsonValue& value);

/// `text` as a JSON string, which lasts until this thread's next call of either function.
std::string_view QuotedForNow(std::string_view text);
inline std::string QuoteJson(std::string_view text) { return std::string(QuotedForNow(text)); }

/// The first `NaN` or infinity at or below `value`, or null.
inline const JsonValue* FindNonFinite(const JsonValue& value) {
  for (const JsonValue* at = &value; at != &value + value.span; ++at) {
    if (at->is(JsonKind::kNonFinite)) return at;
  }
  return nullptr;
}

}  // namespace sakia
