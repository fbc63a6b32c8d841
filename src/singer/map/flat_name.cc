#include "singer/map/flat_name.h"

#include <arrow/util/string.h>

#include "base/utf8.h"

namespace sakia {
namespace {

/// The first letter of each word, with all capitals and digits; else the first three characters.
std::string Shorten(std::string_view name) {
  std::string initials;
  bool starts_word = true;
  for (size_t at = 0; at < name.size(); ++at) {
    const char letter = name[at];
    const bool joins_words = letter == '_' && !starts_word && at + 1 < name.size();
    if (!joins_words && (starts_word || letter < 'a' || letter > 'z')) initials += letter;
    starts_word = joins_words;
  }
  if (CountCharacters(initials) < 2) {
    initials = name;
    while (CountCharacters(initials) > 3) initials.pop_back();
  }
  return arrow::internal::AsciiToLower(initials);
}

}  // namespace

std::string FlatName(const std::vector<std::string_view>& path, const FlattenOptions& options) {
  std::string name = arrow::internal::JoinStrings(path, options.separator);
  if (CountCharacters(name) < options.max_name_length) return name;
  std::vector<std::string> parts(path.begin(), path.end());
  for (std::string& part : parts) {
    part = Shorten(part);
    name = arrow::internal::JoinStrings(parts, options.separator);
    if (CountCharacters(name) < options.max_name_length) break;
  }
  return name;
}

}  // namespace sakia
