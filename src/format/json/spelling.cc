#include "format/json/spelling.h"

#include <simdjson.h>

#include "base/utf8.h"

namespace sakia {

void AppendCompactJson(const JsonValue& value, ByteBuffer& out, NonFinite non_finite) {
  const bool is_object = value.is(JsonKind::kObject);
  if (!is_object && !value.is(JsonKind::kArray)) {
    if (value.is(JsonKind::kNonFinite) && non_finite == NonFinite::kAsString) {
      out.Append(QuoteJson(value.raw()));
      return;
    }
    out.Append(value.raw());
    return;
  }
  out.Append(is_object ? '{' : '[');
  for (const JsonValue& child : value) {
    if (&child != &value + 1) out.Append(',');
    if (is_object) {
      out.Append(child.raw_key());
      out.Append(':');
    }
    AppendCompactJson(child, out, non_finite);
  }
  out.Append(is_object ? '}' : ']');
}

std::string CompactJson(const JsonValue& value, NonFinite non_finite) {
  ByteBuffer text;
  AppendCompactJson(value, text, non_finite);
  return std::string(text.view());
}

std::string Excerpt(const JsonValue& value) { return Abridge(CompactJson(value)); }

std::string_view QuotedForNow(std::string_view text) {
  thread_local simdjson::builder::string_builder quoted;
  quoted.clear();
  quoted.escape_and_append_with_quotes(text);
  return quoted.view().value();
}

}  // namespace sakia
