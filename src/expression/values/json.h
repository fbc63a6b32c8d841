// Values to JSON and back.
#pragma once

#include <optional>
#include <string_view>

#include "expression/values/memory.h"

namespace sakia::expression {

/// The options of `json.dumps`.
struct JsonStyle {
  std::string_view comma = ", ";
  std::string_view colon = ": ";
  std::optional<std::string_view> indent{};
  bool sort_keys = false;
  bool ensure_ascii = true;
};

Value DumpJson(Value value, const JsonStyle& style, Memory& memory);
const JsonValue& LoadJson(std::string_view text, Memory& memory);
const JsonValue& ToJson(Value value, Memory& memory);

}  // namespace sakia::expression
