// Sets members of a parsed object, without spelling it out and parsing it again.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "format/json/value.h"

namespace sakia {

/// A name to set members by.
class MemberName {
 public:
  explicit MemberName(std::string_view name);

  JsonKey key() const { return {name_, hash_}; }
  std::string_view quoted() const { return quoted_; }

 private:
  std::string name_;
  std::string quoted_;
  uint64_t hash_;
};

/// Reusable. The edited object borrows from the original, and from each name and value set.
class JsonEditor {
 public:
  void Start(const JsonValue& object);

  /// Replaces the member in its place, or appends it. Earlier references into `object()` lapse.
  void Set(const MemberName& name, const JsonValue& value);

  const JsonValue& object() const { return values_.front(); }

 private:
  std::vector<JsonValue> values_;
};

}  // namespace sakia
