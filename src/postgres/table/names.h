// Matches column names: exactly, and else ignoring case.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/result.h>

namespace sakia::postgres {

/// Compares only the first 63 bytes, which are all that PostgreSQL keeps.
class NameIndex {
 public:
  /// Numbers `name` with the count of those added before it.
  void Add(const std::string& name);

  /// Fails if `name` matches none exactly, and several but for case.
  arrow::Result<std::optional<size_t>> Find(std::string_view name) const;

  /// Fails if two names match each other.
  arrow::Status CheckDistinct() const;

 private:
  std::vector<std::string> names_;
  std::map<std::string, std::vector<size_t>> by_folded_name_;
};

}  // namespace sakia::postgres
