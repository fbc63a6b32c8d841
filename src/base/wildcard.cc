#include "base/wildcard.h"

#include <clocale>

#include <fnmatch.h>

namespace sakia {

bool WildcardMatches(const std::string& pattern, std::string_view name) {
  if (pattern == name) return true;
  static locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t before = uselocale(utf8);
  const bool matches = fnmatch(pattern.c_str(), std::string(name).c_str(), FNM_NOESCAPE) == 0;
  uselocale(before);
  return matches;
}

}  // namespace sakia
