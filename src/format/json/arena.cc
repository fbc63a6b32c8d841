#include "format/json/arena.h"

#include <algorithm>

#include <simdjson.h>

namespace sakia {

std::string_view JsonArena::Copy(std::string_view text) {
  char* const copy = Allocate(text.size() + 1);
  return {copy, std::ranges::copy(text, copy).out};
}

JsonValue JsonArena::String(std::string_view text) {
  thread_local simdjson::builder::string_builder quoted;
  quoted.clear();
  quoted.escape_and_append_with_quotes(text);
  JsonValue value = JsonValue::Scalar(JsonKind::kString, Copy(quoted.view().value()));
  if (value.size != text.size()) {
    value.text_data = Copy(text).data();
    value.size = static_cast<uint32_t>(text.size());
  }
  return value;
}

}  // namespace sakia
