// Keeps a description text in a script.
#pragma once

#include <string>
#include <string_view>

namespace sakia::completion {

/// Puts `escape` before each of `specials`.
inline std::string Escaped(std::string_view text, std::string_view specials,
                           std::string_view escape = "\\") {
  std::string escaped;
  for (const char letter : text) {
    if (specials.contains(letter)) escaped += escape;
    escaped += letter;
  }
  return escaped;
}

}  // namespace sakia::completion
