#include "pipeline/source/glob.h"

#include <clocale>
#include <optional>

#include <arrow/util/string.h>
#include <fnmatch.h>

namespace sakia::pipeline {
namespace {

constexpr std::string_view kAnyFolders = "**";

bool NameMatches(const std::string& pattern, std::string_view name) {
  if (pattern == name) return true;
  // So that `?` is one letter, not one byte.
  static locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t before = uselocale(utf8);
  const bool matches = fnmatch(pattern.c_str(), std::string(name).c_str(), FNM_NOESCAPE) == 0;
  uselocale(before);
  return matches;
}

}  // namespace

std::vector<std::string_view> PartsOf(std::string_view key) {
  return arrow::internal::SplitString(key, '/');
}

Glob::Glob(std::string_view pattern) {
  for (const std::string_view part : PartsOf(pattern)) {
    if (part.starts_with(kAnyFolders) && part != kAnyFolders) parts_.emplace_back(kAnyFolders);
    parts_.emplace_back(part);
    if (part.ends_with(kAnyFolders) && part != kAnyFolders) parts_.emplace_back(kAnyFolders);
  }
  if (parts_.back().empty()) parts_.back() = kAnyFolders;
}

bool Glob::Matches(std::string_view key) const {
  const std::vector<std::string_view> names = PartsOf(key);
  size_t part = 0;
  // After a mismatch, the last `**` takes one more name.
  std::optional<size_t> part_to_resume;
  size_t name_to_resume = 0;
  for (size_t name = 0; name < names.size();) {
    if (part < parts_.size() && parts_[part] == kAnyFolders) {
      part_to_resume = ++part;
      name_to_resume = name;
    } else if (part < parts_.size() && NameMatches(parts_[part], names[name])) {
      ++part;
      ++name;
    } else if (part_to_resume) {
      part = *part_to_resume;
      name = ++name_to_resume;
    } else {
      return false;
    }
  }
  while (part < parts_.size() && parts_[part] == kAnyFolders) ++part;
  return part == parts_.size();
}

}  // namespace sakia::pipeline
