// Reads settings from the environment.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

#include <arrow/util/io_util.h>
#include <arrow/util/string.h>

namespace sakia {

/// Empty if the variable is not set.
inline std::string GetEnv(const char* name) { return arrow::internal::GetEnvVar(name).ValueOr(""); }

inline std::string FirstSet(std::initializer_list<std::string> values) {
  const auto* found = std::ranges::find_if_not(values, &std::string::empty);
  return found == values.end() ? "" : *found;
}

/// Whether the variable holds one of `words`, in any case.
inline bool EnvIsOneOf(const char* name, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, arrow::internal::AsciiToLower(GetEnv(name))) > 0;
}

inline bool EnvIsTrue(const char* name) {
  return EnvIsOneOf(name, {"true", "1", "yes", "y", "on"});
}

}  // namespace sakia
