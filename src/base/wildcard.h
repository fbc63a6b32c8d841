#pragma once

#include <string>
#include <string_view>

namespace sakia {

/// Whether `name` is `pattern`, or matches it as in a shell. `?` is one letter of UTF-8, whatever
/// the locale, and a backslash is itself.
bool WildcardMatches(const std::string& pattern, std::string_view name);

}  // namespace sakia
