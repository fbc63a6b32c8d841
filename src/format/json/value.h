// A parsed JSON text as one flat run of values, each followed by its descendants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "format/json/key.h"

namespace sakia {

enum class JsonKind : uint8_t {
  kNull,
  kBoolean,
  kInteger,    ///< A number with no fraction and no exponent, of any size.
  kReal,       ///< Any other number.
  kNonFinite,  ///< `NaN`, `Infinity` or `-Infinity`, as Python writes them.
  kString,
  kArray,
  kObject,
};

/// Borrows from the parsed text and from its parser. An object's keys are distinct.
struct JsonValue {
  static constexpr int kMaxShortDigits = 18;

  class Iterator {
   public:
    explicit Iterator(const JsonValue* at) : at_(at) {}
    const JsonValue& operator*() const { return *at_; }
    Iterator& operator++() {
      // A scalar's span is 1. Told by a branch, the next value need not wait for this one's load.
      if (at_->kind < JsonKind::kArray) [[likely]] {
        ++at_;
        return *this;
      }
      at_ += at_->span;
      return *this;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const JsonValue* at_;
  };

  /// A scalar spelled `raw`, which it borrows. A string must need no escapes.
  static JsonValue Scalar(JsonKind kind, std::string_view raw);

  bool is(JsonKind other) const { return kind == other; }
  bool is_finite_number() const { return is(JsonKind::kInteger) || is(JsonKind::kReal); }
  bool is_true() const { return is(JsonKind::kBoolean) && raw_data[0] == 't'; }

  /// The value as it was spelled. Stale in an object that `edited` marks.
  std::string_view raw() const { return {raw_data, raw_size}; }
  /// A string's content, in UTF-8.
  std::string_view text() const { return {text_data, size}; }
  /// Of an object's member only.
  JsonKey key() const { return {{key_data, key_size}, key_hash, key_head}; }
  std::string_view raw_key() const { return {raw_key_data, raw_key_size}; }

  void set_key(const JsonKey& key) {
    key_data = key.name.data();
    key_size = static_cast<uint32_t>(key.name.size());
    key_hash = key.hash;
    key_head = key.head;
  }

  /// An array's items or an object's members; nothing for a scalar.
  Iterator begin() const { return Iterator(this + 1); }
  Iterator end() const { return Iterator(this + span); }

  /// The member of that name; null if there is none, or if this is no object.
  const JsonValue* Find(const JsonKey& key) const {
    if (!is(JsonKind::kObject)) return nullptr;
    for (const JsonValue& member : *this) {
      if (member.key() == key) return &member;
    }
    return nullptr;
  }
  const JsonValue* Find(std::string_view name) const { return Find(JsonKey::Of(name)); }
  const JsonValue* Find(std::string_view name, JsonKind wanted) const {
    const JsonValue* member = Find(name);
    return member && member->is(wanted) ? member : nullptr;
  }

  uint64_t key_hash;
  JsonKey::Head key_head;
  const char* key_data;
  const char* raw_key_data;
  const char* raw_data;
  union {
    const char* text_data;
    int64_t units;  ///< Of a short number: its digits, without the point.
  };
  uint32_t key_size;
  uint32_t raw_key_size;
  uint32_t raw_size;
  uint32_t
      size;  ///< Bytes of a string's content; items; members; a short number's fraction digits.
  uint32_t span;  ///< This value and all its descendants.
  JsonKind kind;
  bool is_short;        ///< A number with no exponent and at most `kMaxShortDigits` digits.
  bool lone_surrogate;  ///< `text()` has U+FFFD in place of half a surrogate pair.
  bool edited;          ///< Not where the parsed text has it, or not as it has it.
};

/// Equal as JSON Schema means it: numbers by value, members in any order.
bool JsonEquals(const JsonValue& left, const JsonValue& right);

/// The same for values that `JsonEquals`.
uint64_t JsonHash(const JsonValue& value);

/// The way from `root` down to `value`, such as `a.b[2].c`; empty for the root itself.
std::string JsonPath(const JsonValue& root, const JsonValue& value);

}  // namespace sakia
