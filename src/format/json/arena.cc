#include "format/json/arena.h"

#include <algorithm>

#include "format/json/spelling.h"

namespace sakia {

std::string_view JsonArena::Copy(std::string_view text) {
  char* const copy = Allocate(text.size() + 1);
  return {copy, std::ranges::copy(text, copy).out};
}

JsonValue JsonArena::String(std::string_view text) {
  JsonValue value = JsonValue::Scalar(JsonKind::kString, Copy(QuotedForNow(text)));
  if (value.size != text.size()) {
    value.text_data = Copy(text).data();
    value.size = static_cast<uint32_t>(text.size());
  }
  return value;
}

}  // namespace sakia
