// What reading and writing the ledger's entries share.
#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "postgres/ledger.h"
#include "sakia/error.h"

namespace sakia::postgres {

/// The first three parameters of every statement, and the conditions that they fill.
inline std::vector<std::string> ScopeOf(const LedgerOptions& options) {
  return {options.target.schema, options.target.name, options.pipeline};
}
inline constexpr std::string_view kOfTarget = "target_schema = $1 AND target_table = $2";
inline constexpr std::string_view kOfPipeline =
    "target_schema = $1 AND target_table = $2 AND pipeline = $3";

inline arrow::Status InLedger(const LedgerOptions& options, const arrow::Status& status) {
  return InContext("ledger " + options.table.ToString(), status);
}

template <typename T>
arrow::Result<T> InLedger(const LedgerOptions& options, arrow::Result<T> result) {
  if (result.ok()) return result;
  return InLedger(options, result.status());
}

/// Borrowed objects in the byte order of their URLs, which is also the ledger's order.
class UrlOrder {
 public:
  explicit UrlOrder(std::span<const ObjectId> objects)
      : url_of_{objects}, indexes_(objects.size()) {
    std::ranges::iota(indexes_, 0);
    if (!std::ranges::is_sorted(indexes_, {}, url_of_)) std::ranges::sort(indexes_, {}, url_of_);
  }

  std::span<const size_t> indexes() const { return indexes_; }

  std::optional<size_t> Find(std::string_view url) const {
    const auto found = std::ranges::lower_bound(indexes_, url, {}, url_of_);
    if (found == indexes_.end() || url_of_(*found) != url) return std::nullopt;
    return *found;
  }

 private:
  struct UrlOf {
    std::string_view operator()(size_t index) const { return objects[index].url; }
    std::span<const ObjectId> objects;
  };

  UrlOf url_of_;
  std::vector<size_t> indexes_;
};

}  // namespace sakia::postgres
