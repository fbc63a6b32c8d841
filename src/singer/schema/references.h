// Follows `$ref` within one JSON Schema document, by draft 7's rules for `$id`.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include <arrow/result.h>

#include "format/json/value.h"

namespace sakia {

class References {
 public:
  /// Borrows `root`.
  explicit References(const JsonValue& root);

  /// The schema that `schema` stands for: itself, or the end of its chain of `$ref`.
  /// Nothing is ever fetched, so a reference to another document is an error.
  arrow::Result<const JsonValue*> Follow(const JsonValue& schema) const;

 private:
  struct Scope {
    const JsonValue* schema;
    std::string uri;
  };

  void FindIds(const JsonValue& schema, std::string base);
  const std::string& BaseOf(const JsonValue& schema) const;
  const JsonValue* Find(const std::string& uri) const;

  std::vector<Scope> scopes_;  ///< In document order.
  std::unordered_map<std::string, const JsonValue*> by_uri_;
};

}  // namespace sakia
