// The values of JSON Schema's `format` that a target can ask to have checked.
#pragma once

#include <string_view>

namespace sakia {

struct StringFormat {
  std::string_view name;
  bool (*matches)(std::string_view text);
};

/// Null for a format that is not checked.
const StringFormat* FindStringFormat(std::string_view name);

}  // namespace sakia
