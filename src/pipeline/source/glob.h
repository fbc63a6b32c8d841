// Patterns of keys.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sakia::pipeline {

/// `*`, `?` and `[a-z]` match within one name, and `**` across any number of folders. A pattern
/// that ends in a slash matches all below that folder. A name always matches itself.
class Glob {
 public:
  explicit Glob(std::string_view pattern);

  bool Matches(std::string_view key) const;

 private:
  std::vector<std::string> parts_;
};

/// The names between the slashes of `key`.
std::vector<std::string_view> PartsOf(std::string_view key);

}  // namespace sakia::pipeline
