// One subschema of JSON Schema draft 7, compiled. It borrows from the schema's document.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include <arrow/result.h>

#include "format/json/key_index.h"
#include "format/json/value.h"
#include "singer/schema/pattern.h"

namespace sakia {

/// A bit for each JsonKind.
using KindSet = uint8_t;

constexpr KindSet SetOf(JsonKind kind) {
  return static_cast<KindSet>(1U << static_cast<int>(kind));
}

inline constexpr KindSet kAllKinds = 0xFF;
inline constexpr KindSet kNumberKinds =
    SetOf(JsonKind::kInteger) | SetOf(JsonKind::kReal) | SetOf(JsonKind::kNonFinite);

/// The kinds that a `type` keyword names, by one name or a list. An unknown name adds none.
KindSet KindsNamedBy(const JsonValue& type);

struct Rule {
  struct Count {
    bool Allows(uint64_t count) const { return count >= min && count <= max; }
    bool is_set() const { return min != 0 || max != UINT64_MAX; }

    uint64_t min = 0;
    uint64_t max = UINT64_MAX;
  };
  struct Bound {
    const JsonValue* limit;
    int side;  ///< 1 for a minimum, -1 for a maximum.
    bool exclusive;
  };
  struct Member {
    const Rule* rule = nullptr;
    bool required = false;
  };
  struct PatternRule {
    Pattern pattern;
    const Rule* rule;
  };
  struct Dependency {
    JsonKey trigger;
    const JsonValue* names;  ///< Either these are required too,
    const Rule* rule;        ///< or the object must pass this.
  };

  /// Values of these kinds pass whatever they hold, which settles most checks at once.
  KindSet settled_kinds = 0;
  KindSet allowed_kinds = kAllKinds;
  bool looks_at_any_kind = false;
  const JsonValue* type = nullptr;

  const JsonValue* constant = nullptr;
  const JsonValue* choices = nullptr;
  std::vector<const Rule*> all_of;
  std::vector<const Rule*> any_of;
  std::vector<const Rule*> one_of;
  const Rule* forbidden = nullptr;
  const Rule* condition = nullptr;
  const Rule* then = nullptr;
  const Rule* otherwise = nullptr;

  std::vector<Bound> bounds;
  const JsonValue* step = nullptr;

  Count length;
  std::optional<Pattern> pattern;

  Count item_count;
  std::vector<const Rule*> first_items;
  const Rule* other_items = nullptr;
  const Rule* contains = nullptr;
  bool unique_items = false;

  Count member_count;
  KeyIndex member_index;
  std::vector<Member> members;  ///< By their number in the index.
  const JsonValue* required = nullptr;
  uint32_t required_count = 0;
  std::vector<PatternRule> pattern_members;
  const Rule* other_members = nullptr;
  const Rule* member_names = nullptr;
  std::vector<Dependency> dependencies;
};

/// The root's rule comes first. A keyword that is unknown, or whose value has the wrong type, is
/// ignored. Draft 4's boolean `exclusiveMinimum` and `exclusiveMaximum` work too.
arrow::Result<std::deque<Rule>> CompileRules(const JsonValue& schema);

}  // namespace sakia
