#include "pipeline/source/selector.h"

#include <algorithm>
#include <span>
#include <string>

#include <arrow/util/string.h>

namespace sakia::pipeline {
namespace {

bool RemoveSuffix(std::string_view& key, std::string_view suffix) {
  const bool found =
      key.size() >= suffix.size() &&
      arrow::internal::AsciiEqualsCaseInsensitive(key.substr(key.size() - suffix.size()), suffix);
  if (found) key.remove_suffix(suffix.size());
  return found;
}

bool IsOurs(std::string_view folder) { return folder == "_rejects" || folder == "_sakia"; }
bool IsHidden(std::string_view name) { return name.starts_with('_') || name.starts_with('.'); }
bool IsPartition(std::string_view folder) { return folder.contains('='); }

}  // namespace

std::vector<std::string_view> ExtensionsOf(Format format) {
  if (format == Format::kParquet) return {".parquet"};
  if (format == Format::kCsv) return {".csv", ".tsv"};
  return {".ndjson", ".jsonl", ".json"};
}

std::optional<std::string_view> StemOf(std::string_view key, Format format) {
  if (format != Format::kParquet && !RemoveSuffix(key, ".gz")) RemoveSuffix(key, ".zst");
  for (const std::string_view extension : ExtensionsOf(format)) {
    if (RemoveSuffix(key, extension)) return key;
  }
  return std::nullopt;
}

Selector::Selector(const SourcePlan& source, std::string_view pattern)
    : source_(source),
      // A pattern such as `*.log` names its own extension.
      any_extension_(source.listing == Listing::kRawPrefix ||
                     !(pattern.empty() || pattern.ends_with('*') || pattern.ends_with('/'))) {
  if (!pattern.empty()) pattern_.emplace(pattern);
  for (std::string excluded : source.exclude) {
    if (excluded.ends_with('/')) excluded.pop_back();
    // As in .gitignore: a bare name counts at any depth, and a folder takes its contents along.
    if (!excluded.contains('/')) excluded.insert(0, "**/");
    excluded_.emplace_back(excluded + "/");
  }
}

Verdict Selector::Judge(std::string_view key) const {
  const std::vector<std::string_view> names = PartsOf(key);
  const std::span folders(names.begin(), names.end() - 1);
  if (names.back().empty() || std::ranges::any_of(folders, IsOurs)) return Verdict::kIgnored;
  if (pattern_ && !pattern_->Matches(key)) return Verdict::kIgnored;
  // A partition's column may have any name, such as `_sdc_batched_at`.
  const auto hidden_folder = [](std::string_view name) {
    return IsHidden(name) && !IsPartition(name);
  };
  if (source_.skip_hidden &&
      (IsHidden(names.back()) || std::ranges::any_of(folders, hidden_folder))) {
    return Verdict::kSkipped;
  }
  if (std::ranges::any_of(excluded_, [&](const Glob& glob) { return glob.Matches(key); })) {
    return Verdict::kSkipped;
  }
  if (!any_extension_ && !StemOf(key, source_.format)) return Verdict::kOtherExtension;
  const bool entered = source_.recursive || pattern_ || std::ranges::all_of(folders, IsPartition);
  return entered ? Verdict::kTaken : Verdict::kLeftOut;
}

}  // namespace sakia::pipeline
