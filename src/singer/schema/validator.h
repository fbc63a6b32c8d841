// Checks values against a JSON Schema, draft 7.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include <arrow/result.h>

#include "format/json/document.h"

namespace sakia {

struct Violation {
  std::string field;   ///< Such as `a.b[2]`; empty for the value as a whole.
  std::string reason;  ///< Never quotes the value, which may be a secret.
};

/// Cheap to copy, and safe on any thread.
class Validator {
 public:
  static arrow::Result<Validator> Make(JsonDocument schema, bool check_formats = false);

  /// The first thing wrong with `value`, if any.
  std::optional<Violation> Check(const JsonValue& value) const;

 private:
  struct Compiled;

  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace sakia
