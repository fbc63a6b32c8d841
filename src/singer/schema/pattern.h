// The regular expressions of a JSON Schema. PCRE2 reads them, because schemas that were written
// for Python use look-ahead and back-references.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <arrow/result.h>

namespace sakia {

/// Safe on any thread.
class Pattern {
 public:
  static arrow::Result<Pattern> Compile(std::string_view source);

  const std::string& source() const { return source_; }

  /// Whether it matches anywhere in the UTF-8 `text`; no answer if that takes too many steps.
  std::optional<bool> Search(std::string_view text) const;

 private:
  std::string source_;
  std::shared_ptr<void> code_;
};

}  // namespace sakia
