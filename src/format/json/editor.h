// Changes the members of a parsed object, without spelling it out and parsing it again.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "format/json/value.h"

namespace sakia {

/// A name to set members by. It borrows its text.
struct MemberLabel {
  JsonKey key;
  std::string_view quoted;
};

/// Owns the text of a label.
class MemberName {
 public:
  explicit MemberName(std::string_view name);

  JsonKey key() const { return {name_, key_.hash, key_.head}; }
  std::string_view quoted() const { return quoted_; }
  // NOLINTNEXTLINE(misc-explicit-constructor): as a string gives its view
  operator MemberLabel() const { return {key(), quoted()}; }

 private:
  std::string name_;
  std::string quoted_;
  JsonKey key_;  ///< Its name is stale.
};

/// Reusable. The edited object borrows from the original, and from each name and value set. Each
/// change ends all references into `object()`.
class JsonEditor {
 public:
  void Start(const JsonValue& object);
  /// Starts with none of the object's members.
  void StartEmpty(const JsonValue& object);

  /// Appends a member of the original. As in `Append`, the caller sees to it that names differ.
  void Keep(const JsonValue& member) {
    JsonValue& kept = Insert(values_.end(), member);
    // The text between two members is only theirs if they were neighbours.
    kept.edited |= &member != after_kept_;
    after_kept_ = &member + member.span;
  }
  void Append(const MemberLabel& name, const JsonValue& value) {
    Label(Insert(values_.end(), value), name);
  }

  /// Replaces the member in its place, or appends it.
  void Set(const MemberLabel& name, const JsonValue& value);
  void Remove(const JsonKey& name) { Erase(name); }

  const JsonValue& object() const { return values_.front(); }
  bool holds(const JsonValue& value) const { return &value == values_.data(); }

 private:
  using Place = std::vector<JsonValue>::iterator;

  JsonValue& Insert(Place place, const JsonValue& value) {
    ++values_.front().size;
    values_.front().span += value.span;
    if (value.span == 1 && place == values_.end()) return values_.emplace_back(value);
    return *values_.insert(place, &value, &value + value.span);
  }
  /// Where the member was, or the end.
  Place Erase(const JsonKey& name);
  static void Label(JsonValue& member, const MemberLabel& name);

  std::vector<JsonValue> values_;
  const JsonValue* after_kept_ = nullptr;
};

}  // namespace sakia
