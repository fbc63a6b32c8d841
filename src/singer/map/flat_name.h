// The name of a lifted member.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sakia {

struct FlattenOptions {
  int64_t max_depth = 0;  ///< 0 turns flattening off.
  std::string separator = "__";
  int64_t max_name_length = 255;
};

/// Joins the names on a path, and shortens them from the left while the whole is too long.
std::string FlatName(const std::vector<std::string_view>& path, const FlattenOptions& options);

}  // namespace sakia
