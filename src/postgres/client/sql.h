// Names into SQL text. Values never go that way: they are parameters, or COPY data.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "postgres/database.h"

namespace sakia::postgres {

/// The server cuts longer names.
inline constexpr size_t kMaxNameBytes = 63;

/// Enough for any name, because every connection speaks UTF-8.
inline std::string Quote(std::string_view name) {
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

inline std::string Quote(const TableName& table) {
  return Quote(table.schema) + "." + Quote(table.name);
}

inline std::string Join(const std::vector<std::string>& parts) {
  std::string joined;
  for (const std::string& part : parts) joined += (joined.empty() ? "" : ", ") + part;
  return joined;
}

}  // namespace sakia::postgres
