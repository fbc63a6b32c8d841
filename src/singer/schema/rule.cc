#include "singer/schema/rule.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "format/decimal.h"
#include "singer/schema/references.h"

namespace sakia {
namespace {

/// Rules applied to one value through each other, as by `allOf`.
constexpr int kMaxRuleNesting = 32;

const JsonValue* FindNumber(const JsonValue& schema, std::string_view keyword) {
  const JsonValue* value = schema.Find(keyword);
  return value && value->is_finite_number() ? value : nullptr;
}

Rule::Count ReadCount(const JsonValue& schema, std::string_view min, std::string_view max) {
  Rule::Count count;
  for (auto [keyword, field] : {std::pair(min, &count.min), std::pair(max, &count.max)}) {
    if (const JsonValue* limit = FindNumber(schema, keyword)) {
      *field = static_cast<uint64_t>(std::clamp(ToDouble(limit->raw()).value, 0.0, 0x1p63));
    }
  }
  return count;
}

void ReadBounds(const JsonValue& schema, std::string_view inclusive, std::string_view exclusive,
                int side, Rule& rule) {
  if (const JsonValue* limit = FindNumber(schema, inclusive)) {
    const JsonValue* flag = schema.Find(exclusive);
    rule.bounds.push_back({limit, side, flag != nullptr && flag->is_true()});
  }
  if (const JsonValue* limit = FindNumber(schema, exclusive)) {
    rule.bounds.push_back({limit, side, true});
  }
}

arrow::Status ReadScalarKeywords(const JsonValue& schema, Rule& rule) {
  ReadBounds(schema, "minimum", "exclusiveMinimum", 1, rule);
  ReadBounds(schema, "maximum", "exclusiveMaximum", -1, rule);
  if (const JsonValue* step = FindNumber(schema, "multipleOf")) {
    const Decimal exact(step->raw());
    if (!exact.is_positive() || exact.significant_digits() >= Decimal::kMaxDigits) {
      return arrow::Status::Invalid("multipleOf ", step->raw(), " must be above zero, with under ",
                                    Decimal::kMaxDigits, " significant digits");
    }
    rule.step = step;
  }
  rule.length = ReadCount(schema, "minLength", "maxLength");
  if (const JsonValue* pattern = schema.Find("pattern", JsonKind::kString)) {
    ARROW_ASSIGN_OR_RAISE(rule.pattern, Pattern::Compile(pattern->text()));
  }
  return arrow::Status::OK();
}

/// The kinds that `rule` has nothing to say about, beyond `type` and the keywords for all kinds.
KindSet UnconstrainedKinds(const Rule& rule) {
  KindSet kinds = SetOf(JsonKind::kNull) | SetOf(JsonKind::kBoolean);
  if (rule.bounds.empty() && !rule.step) kinds |= kNumberKinds;
  if (!rule.length.is_set() && !rule.pattern && !rule.format) kinds |= SetOf(JsonKind::kString);
  if (!rule.item_count.is_set() && rule.first_items.empty() && !rule.other_items &&
      !rule.contains && !rule.unique_items) {
    kinds |= SetOf(JsonKind::kArray);
  }
  if (!rule.member_count.is_set() && rule.members.empty() && rule.pattern_members.empty() &&
      !rule.other_members && !rule.member_names && rule.dependencies.empty()) {
    kinds |= SetOf(JsonKind::kObject);
  }
  return kinds;
}

/// The rules that `rule` applies to the very value that it checks.
std::vector<const Rule*> RulesInPlace(const Rule& rule) {
  std::vector<const Rule*> rules = {rule.forbidden, rule.condition, rule.then, rule.otherwise};
  for (const auto* list : {&rule.all_of, &rule.any_of, &rule.one_of}) {
    rules.insert(rules.end(), list->begin(), list->end());
  }
  for (const Rule::Dependency& dependency : rule.dependencies) rules.push_back(dependency.rule);
  std::erase(rules, nullptr);
  return rules;
}

class Compiler {
 public:
  Compiler(const JsonValue& root, bool check_formats)
      : references_(root), check_formats_(check_formats) {
    RuleFor(&root);
  }

  arrow::Result<std::deque<Rule>> Compile() {
    // Filling a rule adds those that it needs, so references do not deepen the stack.
    for (size_t i = 0; status_.ok() && i < rules_.size(); ++i)
      status_ &= Fill(*schemas_[i], rules_[i]);
    ARROW_RETURN_NOT_OK(status_);
    for (const Rule& rule : rules_) {
      if (NestingOf(rule, 0) > kMaxRuleNesting) {
        return arrow::Status::Invalid("it applies itself to one value without end, or over ",
                                      kMaxRuleNesting, " levels deep");
      }
    }
    return std::move(rules_);
  }

 private:
  /// Null for an absent keyword. A failure is left in `status_`.
  const Rule* RuleFor(const JsonValue* schema) {
    if (!schema) return nullptr;
    const arrow::Result<const JsonValue*> target = references_.Follow(*schema);
    status_ &= target.status();
    const auto [entry, is_new] = rule_of_.emplace(target.ValueOr(schema), nullptr);
    if (is_new) {
      schemas_.push_back(entry->first);
      entry->second = &rules_.emplace_back();
    }
    return entry->second;
  }

  std::vector<const Rule*> RulesFor(const JsonValue* list) {
    std::vector<const Rule*> rules;
    if (!list || !list->is(JsonKind::kArray)) return rules;
    for (const JsonValue& schema : *list) rules.push_back(RuleFor(&schema));
    return rules;
  }

  arrow::Status Fill(const JsonValue& schema, Rule& rule) {
    if (schema.is(JsonKind::kBoolean) && !schema.is_true()) rule.allowed_kinds = 0;
    ReadKeywordsForAllKinds(schema, rule);
    ARROW_RETURN_NOT_OK(ReadScalarKeywords(schema, rule));
    const JsonValue* format = schema.Find("format", JsonKind::kString);
    if (format && check_formats_) rule.format = FindStringFormat(format->text());
    ReadArrayKeywords(schema, rule);
    ReadMembers(schema, rule);
    ARROW_RETURN_NOT_OK(ReadOtherObjectKeywords(schema, rule));
    if (!rule.looks_at_any_kind) rule.settled_kinds = rule.allowed_kinds & UnconstrainedKinds(rule);
    return arrow::Status::OK();
  }

  void ReadKeywordsForAllKinds(const JsonValue& schema, Rule& rule) {
    const JsonValue* type = schema.Find("type");
    if (type && (type->is(JsonKind::kString) || type->is(JsonKind::kArray))) {
      rule.type = type;
      rule.allowed_kinds = KindsNamedBy(*type);
    }
    rule.constant = schema.Find("const");
    rule.choices = schema.Find("enum", JsonKind::kArray);
    rule.all_of = RulesFor(schema.Find("allOf"));
    rule.any_of = RulesFor(schema.Find("anyOf"));
    rule.one_of = RulesFor(schema.Find("oneOf"));
    rule.forbidden = RuleFor(schema.Find("not"));
    rule.condition = RuleFor(schema.Find("if"));
    if (rule.condition) {
      rule.then = RuleFor(schema.Find("then"));
      rule.otherwise = RuleFor(schema.Find("else"));
    }
    rule.looks_at_any_kind =
        rule.constant != nullptr || rule.choices != nullptr || !RulesInPlace(rule).empty();
  }

  void ReadArrayKeywords(const JsonValue& schema, Rule& rule) {
    rule.item_count = ReadCount(schema, "minItems", "maxItems");
    const JsonValue* items = schema.Find("items");
    rule.first_items = RulesFor(items);
    rule.other_items =
        RuleFor(items && items->is(JsonKind::kArray) ? schema.Find("additionalItems") : items);
    rule.contains = RuleFor(schema.Find("contains"));
    const JsonValue* unique = schema.Find("uniqueItems");
    rule.unique_items = unique != nullptr && unique->is_true();
  }

  void ReadMembers(const JsonValue& schema, Rule& rule) {
    const auto member_for = [&rule](const JsonKey& key) -> Rule::Member& {
      const uint32_t number = rule.member_index.Add(key);
      rule.members.resize(rule.member_index.size());
      return rule.members[number];
    };
    if (const JsonValue* properties = schema.Find("properties", JsonKind::kObject)) {
      for (const JsonValue& member : *properties) member_for(member.key()).rule = RuleFor(&member);
    }
    rule.required = schema.Find("required", JsonKind::kArray);
    if (!rule.required) return;
    for (const JsonValue& name : *rule.required) {
      if (name.is(JsonKind::kString) &&
          !std::exchange(member_for(JsonKey::Of(name.text())).required, true)) {
        ++rule.required_count;
      }
    }
  }

  arrow::Status ReadOtherObjectKeywords(const JsonValue& schema, Rule& rule) {
    rule.member_count = ReadCount(schema, "minProperties", "maxProperties");
    rule.other_members = RuleFor(schema.Find("additionalProperties"));
    rule.member_names = RuleFor(schema.Find("propertyNames"));
    if (const JsonValue* patterns = schema.Find("patternProperties", JsonKind::kObject)) {
      for (const JsonValue& entry : *patterns) {
        ARROW_ASSIGN_OR_RAISE(Pattern pattern, Pattern::Compile(entry.key().name));
        rule.pattern_members.push_back({std::move(pattern), RuleFor(&entry)});
      }
    }
    if (const JsonValue* dependencies = schema.Find("dependencies", JsonKind::kObject)) {
      for (const JsonValue& entry : *dependencies) {
        const bool names = entry.is(JsonKind::kArray);
        rule.dependencies.push_back(
            {entry.key(), names ? &entry : nullptr, names ? nullptr : RuleFor(&entry)});
      }
    }
    return arrow::Status::OK();
  }

  /// Over the limit, too, where a rule reaches itself.
  int NestingOf(const Rule& rule, int above) {
    if (above > kMaxRuleNesting) return above;
    const auto [known, is_new] = nesting_of_.emplace(&rule, kMaxRuleNesting + 1);
    if (!is_new) return known->second;
    int nesting = 0;
    for (const Rule* inner : RulesInPlace(rule)) {
      nesting = std::max(nesting, 1 + NestingOf(*inner, above + 1));
    }
    return nesting_of_[&rule] = nesting;
  }

  const References references_;
  const bool check_formats_;
  arrow::Status status_;
  std::deque<Rule> rules_;
  std::vector<const JsonValue*> schemas_;
  std::unordered_map<const JsonValue*, const Rule*> rule_of_;
  std::unordered_map<const Rule*, int> nesting_of_;
};

}  // namespace

KindSet KindsNamedBy(const JsonValue& type) {
  static const std::unordered_map<std::string_view, KindSet> kByName = {
      {"null", SetOf(JsonKind::kNull)},       {"boolean", SetOf(JsonKind::kBoolean)},
      {"integer", SetOf(JsonKind::kInteger)}, {"number", kNumberKinds},
      {"string", SetOf(JsonKind::kString)},   {"array", SetOf(JsonKind::kArray)},
      {"object", SetOf(JsonKind::kObject)}};
  if (type.is(JsonKind::kString))
    return kByName.contains(type.text()) ? kByName.at(type.text()) : 0;
  KindSet kinds = 0;
  for (const JsonValue& name : type) kinds |= KindsNamedBy(name);
  return kinds;
}

arrow::Result<std::deque<Rule>> CompileRules(const JsonValue& schema, bool check_formats) {
  return Compiler(schema, check_formats).Compile();
}

}  // namespace sakia
