#include "singer/settings/spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include <arrow/util/string.h>

#include "sakia/log.h"

namespace sakia {
namespace {

/// The letters to add, drop or change, whatever their case.
size_t EditDistance(std::string_view left, std::string_view right) {
  const std::string to = arrow::internal::AsciiToLower(right);
  std::vector<size_t> row(to.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : arrow::internal::AsciiToLower(left)) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t changed = diagonal + static_cast<size_t>(letter != to[i - 1]);
      diagonal = std::exchange(row[i], std::min({changed, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

void WarnIfMisspelled(std::string_view kind, const std::string& name,
                      const std::vector<std::string>& known) {
  const auto distance = [&](const std::string& other) { return EditDistance(name, other); };
  if (known.empty() || std::ranges::count(known, name) > 0) return;
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) > std::clamp<size_t>(nearest.size() / 3, 1, 3)) return;
  Log(LogLevel::kWarning, "the " + std::string(kind) + " '" + name +
                              "' is unknown, and is ignored; did you mean '" + nearest + "'?");
}

}  // namespace sakia
