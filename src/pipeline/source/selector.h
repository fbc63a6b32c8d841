// Which keys under a source's folder are its objects.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "pipeline/plan.h"
#include "pipeline/source/glob.h"

namespace sakia::pipeline {

enum class Verdict : uint8_t {
  kTaken,
  kIgnored,  ///< Not worth a word: a folder's marker, our own bookkeeping, no match of a pattern.
  kSkipped,  ///< Hidden or excluded.
  kOtherExtension,
  kLeftOut,  ///< In a folder that is not entered.
};

class Selector {
 public:
  /// Borrows `source`. `pattern` is what follows the folder in its URL, and may be empty.
  Selector(const SourcePlan& source, std::string_view pattern);

  Verdict Judge(std::string_view key) const;

 private:
  const SourcePlan& source_;
  std::optional<Glob> pattern_;
  bool any_extension_;
  std::vector<Glob> excluded_;
};

/// Those of a format's files, before any `.gz` or `.zst`.
std::vector<std::string_view> ExtensionsOf(Format format);

/// `key` less its extension, if that is one of the format's, in any case.
std::optional<std::string_view> StemOf(std::string_view key, Format format);

}  // namespace sakia::pipeline
