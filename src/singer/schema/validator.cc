#include "singer/schema/validator.h"

#include <algorithm>
#include <array>
#include <format>
#include <unordered_map>
#include <utility>

#include "base/utf8.h"
#include "format/json/number.h"
#include "format/json/spelling.h"
#include "singer/schema/rule.h"

namespace sakia {
namespace {

constexpr std::array<std::string_view, 8> kKindNames = {
    "null",     "a boolean", "an integer", "a number", "not a finite number",
    "a string", "a list",    "an object"};

/// References can apply a rule to one value more often than any run could wait for.
constexpr int64_t kStepsPerRecord = 1'000'000;
constexpr int64_t kStepsPerValue = 1000;

bool HasAllowedKind(const Rule& rule, const JsonValue& value) {
  return (rule.allowed_kinds & SetOf(value.kind)) != 0 ||
         (value.is(JsonKind::kReal) && (rule.allowed_kinds & SetOf(JsonKind::kInteger)) != 0 &&
          Decimal(value.raw()).fraction_digits() == 0);
}

/// `order` says how the value compares with the bound's limit.
bool IsWithin(const Rule::Bound& bound, int order) {
  return order * bound.side > 0 || (order == 0 && !bound.exclusive);
}

bool HasAllowedLength(const Rule::Count& length, std::string_view text) {
  // A character takes one to four bytes, which mostly settles it without counting.
  if (length.Allows(text.size()) && length.Allows((text.size() + 3) / 4)) return true;
  return length.Allows(CountCharacters(text));
}

bool HasEqualItems(const JsonValue& array) {
  std::unordered_multimap<uint64_t, const JsonValue*> seen;
  for (const JsonValue& item : array) {
    const uint64_t hash = JsonHash(item);
    for (auto [other, end] = seen.equal_range(hash); other != end; ++other) {
      if (JsonEquals(item, *other->second)) return true;
    }
    seen.emplace(hash, &item);
  }
  return false;
}

bool AnyChild(const JsonValue& parent, auto test) {
  for (const JsonValue& child : parent) {  // NOLINT(readability-use-anyofallof): not a full range
    if (test(child)) return true;
  }
  return false;
}

/// One check of one value. Branches that may fail harmlessly are tried without wording a reason.
class Checker {
 public:
  explicit Checker(const JsonValue& root)
      : root_(root), steps_left_(kStepsPerRecord + kStepsPerValue * root.span) {}

  std::optional<Violation> Run(const Rule& rule) {
    Passes(&rule, root_);
    return std::move(violation_);
  }

 private:
  /// A null rule is an absent keyword.
  [[gnu::always_inline]] bool Passes(const Rule* rule, const JsonValue& value) {
    return rule == nullptr || (rule->settled_kinds & SetOf(value.kind)) != 0 ||
           Examine(*rule, value);
  }

  bool Tries(const Rule* rule, const JsonValue& value) {
    ++trials_;
    const bool passed = Passes(rule, value);
    --trials_;
    return passed;
  }

  /// Always false. `reason` makes the text, and is called only if that is wanted.
  [[gnu::cold, gnu::noinline]] bool Fail(const JsonValue& value, auto reason) {
    if (trials_ == 0 && !violation_) violation_ = {JsonPath(root_, value), reason()};
    return false;
  }

  bool FailCount(const JsonValue& value, const Rule::Count& count, std::string_view what) {
    return Fail(value, [&] {
      if (count.max == UINT64_MAX) return std::format("must have at least {} {}", count.min, what);
      return std::format("must have {} to {} {}", count.min, count.max, what);
    });
  }

  /// Fails the whole check, even inside a branch.
  [[gnu::cold]] bool GiveUp() {
    if (!violation_) violation_ = {"", "takes too many steps to check against its schema"};
    return false;
  }

  bool Examine(const Rule& rule, const JsonValue& value) {
    if (--steps_left_ < 0) return GiveUp();
    if (!HasAllowedKind(rule, value)) {
      return Fail(value, [&]() -> std::string {
        if (!rule.type) return "is not allowed by the schema";
        return std::format("is {}, but its type is {}", kKindNames[static_cast<int>(value.kind)],
                           CompactJson(*rule.type));
      });
    }
    if (rule.looks_at_any_kind && !(CheckChoices(rule, value) && CheckBranches(rule, value))) {
      return false;
    }
    switch (value.kind) {
      case JsonKind::kInteger:
      case JsonKind::kReal:
      case JsonKind::kNonFinite:
        return CheckNumber(rule, value);
      case JsonKind::kString:
        return CheckString(rule, value);
      case JsonKind::kArray:
        return CheckArray(rule, value);
      case JsonKind::kObject:
        return CheckObject(rule, value);
      default:
        return true;
    }
  }

  bool CheckChoices(const Rule& rule, const JsonValue& value) {
    const auto equals = [&](const JsonValue& choice) { return JsonEquals(choice, value); };
    if (rule.constant && !equals(*rule.constant)) {
      return Fail(value, [&] { return "must be " + Excerpt(*rule.constant); });
    }
    return rule.choices == nullptr || AnyChild(*rule.choices, equals) ||
           Fail(value, [&] { return "must be one of " + Excerpt(*rule.choices); });
  }

  bool CheckBranches(const Rule& rule, const JsonValue& value) {
    const auto tries = [&](const Rule* branch) { return Tries(branch, value); };
    if (!std::ranges::all_of(rule.all_of, [&](const Rule* part) { return Passes(part, value); })) {
      return false;
    }
    if (!rule.any_of.empty() && std::ranges::none_of(rule.any_of, tries)) {
      return FailBranches(rule.any_of, value, "matches no branch of anyOf");
    }
    if (!rule.one_of.empty() && std::ranges::count_if(rule.one_of, tries) != 1) {
      return FailBranches(rule.one_of, value, "does not match exactly one branch of oneOf");
    }
    if (rule.forbidden && tries(rule.forbidden)) {
      return Fail(value, [] { return "matches the schema under 'not'"; });
    }
    return rule.condition == nullptr ||
           Passes(tries(rule.condition) ? rule.then : rule.otherwise, value);
  }

  /// Where only one branch is for this kind of value, its own complaint says more.
  bool FailBranches(const std::vector<const Rule*>& branches, const JsonValue& value,
                    const char* reason) {
    const auto fits = [&](const Rule* branch) { return HasAllowedKind(*branch, value); };
    if (trials_ == 0 && std::ranges::count_if(branches, fits) == 1) {
      Passes(*std::ranges::find_if(branches, fits), value);
    }
    return Fail(value, [&] { return reason; });
  }

  bool CheckNumber(const Rule& rule, const JsonValue& value) {
    const bool finite = value.is_finite_number();
    for (const Rule::Bound& bound : rule.bounds) {
      if (finite ? IsWithin(bound, CompareNumbers(value, *bound.limit))
                 : value.raw() != (bound.side > 0 ? "-Infinity" : "Infinity")) {
        continue;
      }
      return Fail(value, [&] {
        return std::format("must be {}{} {}", bound.side > 0 ? ">" : "<",
                           bound.exclusive ? "" : "=", bound.limit->raw());
      });
    }
    return rule.step == nullptr || (finite && IsMultipleOf(value, *rule.step)) ||
           Fail(value, [&] { return std::format("is not a multiple of {}", rule.step->raw()); });
  }

  bool CheckString(const Rule& rule, const JsonValue& value) {
    if (!HasAllowedLength(rule.length, value.text())) {
      return FailCount(value, rule.length, "characters");
    }
    if (rule.format && !rule.format->matches(value.text())) {
      return Fail(value, [&] { return std::format("is not in the format {}", rule.format->name); });
    }
    return !rule.pattern || Matches(*rule.pattern, value.text(), value) ||
           Fail(value, [&] { return "does not match the pattern " + rule.pattern->source(); });
  }

  /// A search that gives up fails the whole check, even inside a branch.
  bool Matches(const Pattern& pattern, std::string_view text, const JsonValue& place) {
    const std::optional<bool> found = pattern.Search(text);
    if (!found && !violation_) {
      const bool is_in_root = &place >= &root_ && &place < &root_ + root_.span;
      violation_ = {JsonPath(root_, is_in_root ? place : root_),
                    "takes too long to match with the pattern " + pattern.source()};
    }
    return found.value_or(false);
  }

  bool CheckArray(const Rule& rule, const JsonValue& array) {
    if (!rule.item_count.Allows(array.size)) return FailCount(array, rule.item_count, "items");
    for (size_t index = 0; const JsonValue& item : array) {
      const bool is_first = index < rule.first_items.size();
      if (!Passes(is_first ? rule.first_items[index++] : rule.other_items, item)) return false;
    }
    if (rule.contains &&
        !AnyChild(array, [&](const JsonValue& item) { return Tries(rule.contains, item); })) {
      return Fail(array, [] { return "has no item that matches 'contains'"; });
    }
    return !rule.unique_items || !HasEqualItems(array) ||
           Fail(array, [] { return "has two equal items"; });
  }

  bool CheckObject(const Rule& rule, const JsonValue& object) {
    if (!rule.member_count.Allows(object.size)) {
      return FailCount(object, rule.member_count, "properties");
    }
    const bool looks_at_names = rule.member_names != nullptr || !rule.pattern_members.empty();
    uint32_t required_seen = 0;
    for (const JsonValue& member : object) {
      const uint32_t number = rule.member_index.Find(member.key());
      const Rule::Member known =
          number == KeyIndex::kAbsent ? Rule::Member{} : rule.members[number];
      required_seen += static_cast<uint32_t>(known.required);
      bool described = known.rule != nullptr;
      if (looks_at_names && !CheckByName(rule, member, described)) return false;
      if (!Passes(described ? known.rule : rule.other_members, member)) return false;
    }
    if (required_seen < rule.required_count) return CheckRequired(*rule.required, object);
    return std::ranges::all_of(rule.dependencies, [&](const Rule::Dependency& dependency) {
      if (!object.Find(dependency.trigger)) return true;
      return dependency.names ? CheckRequired(*dependency.names, object)
                              : Passes(dependency.rule, object);
    });
  }

  bool CheckByName(const Rule& rule, const JsonValue& member, bool& described) {
    JsonValue name = JsonValue::Scalar(JsonKind::kString, member.raw_key());
    name.text_data = member.key_data;
    name.size = member.key_size;
    if (!Tries(rule.member_names, name)) {
      return Fail(member, [] { return "has a name that propertyNames does not allow"; });
    }
    for (const auto& [pattern, member_rule] : rule.pattern_members) {
      if (!Matches(pattern, name.text(), member)) continue;
      described = true;
      if (!Passes(member_rule, member)) return false;
    }
    return true;
  }

  bool CheckRequired(const JsonValue& names, const JsonValue& object) {
    return !AnyChild(names, [&](const JsonValue& name) {
      if (!name.is(JsonKind::kString) || object.Find(name.text())) return false;
      if (trials_ == 0 && !violation_) {
        const std::string parent = JsonPath(root_, object);
        violation_ = {std::format("{}{}{}", parent, parent.empty() ? "" : ".", name.text()),
                      "is required"};
      }
      return true;
    });
  }

  const JsonValue& root_;
  int64_t steps_left_;
  int trials_ = 0;
  std::optional<Violation> violation_;
};

}  // namespace

struct Validator::Compiled {
  JsonDocument schema;
  std::deque<Rule> rules;
};

arrow::Result<Validator> Validator::Make(JsonDocument schema, bool check_formats) {
  ARROW_ASSIGN_OR_RAISE(std::deque<Rule> rules, CompileRules(*schema, check_formats));
  Validator validator;
  validator.compiled_ = std::make_shared<Compiled>(std::move(schema), std::move(rules));
  return validator;
}

std::optional<Violation> Validator::Check(const JsonValue& value) const {
  return Checker(value).Run(compiled_->rules.front());
}

}  // namespace sakia
