#include "expression/evaluator.h"

#include <memory>

#include "expression/values/collections.h"
#include "expression/values/comparison.h"
#include "expression/values/dates.h"
#include "expression/values/formatting.h"
#include "expression/values/operations.h"
#include "expression/values/unicode.h"

namespace sakia::expression {
namespace {

constexpr int64_t kMaxSteps = 10'000;

}  // namespace

Value Evaluator::LastOperand(const Node& node, size_t child) {
  const Value value = Evaluate(node[child]);
  offset_ = node.offset;
  return value;
}

Value Evaluator::Compound(const Node& node) {
  using enum Syntax;
  switch (node.syntax) {
    case kUnary:
      return ApplyUnary(node.op, LastOperand(node, 0), memory_);
    case kBinary:
    case kSubscript: {
      const Value left = Evaluate(node[0]);
      const Value right = LastOperand(node, 1);
      return node.syntax == kBinary ? ApplyBinary(node.op, left, right, memory_)
                                    : Subscript(left, right, memory_);
    }
    case kSlice: {
      const std::array parts = {Evaluate(node[0]), Evaluate(node[1]), Evaluate(node[2])};
      return Slice(parts[0], parts[1], parts[2], LastOperand(node, 3), memory_);
    }
    case kNot:
      return Value::Bool(!IsTruthy(Evaluate(node[0])));
    case kAnd:
    case kOr: {
      const Value left = Evaluate(node[0]);
      return IsTruthy(left) == (node.syntax == kOr) ? left : Evaluate(node[1]);
    }
    case kConditional:
      return Evaluate(node[IsTruthy(Evaluate(node[1])) ? 0 : 2]);
    case kComparison:
      return Comparison(node);
    case kAttribute:
      return Attribute(node);
    case kFunctionCall:
    case kMethodCall:
      return Invoke(node);
    case kFormatString:
      return FormatString(node);
    case kComprehension:
      return Comprehension(node);
    default:
      return Display(node);
  }
}

Value Evaluator::Name(const Node& node) {
  for (const Variable* variable = variables_; variable; variable = variable->outer) {
    if (variable->name == node.name) return variable->value;
  }
  switch (node.meaning) {
    case Meaning::kRecord:
      return Value::FromJson(scope_.record);
    case Meaning::kConfig:
      return config_;
    case Meaning::kStream:
      return Value::Str(scope_.stream);
    case Meaning::kSourceStream:
      return Value::Str(scope_.source_stream);
    case Meaning::kSelf:
      if (const JsonValue* own = scope_.record.Find(scope_.property)) return Value::FromJson(*own);
      break;
    case Meaning::kProperty:
      break;
  }
  if (const JsonValue* property = scope_.record.Find(node.name)) return Value::FromJson(*property);
  if (node.meaning == Meaning::kSelf)
    FailAt(node.offset, {"the record has no property for 'self'"});
  FailAt(node.offset, {"the record has no property '", node.name.name, "'; _.get('", node.name.name,
                       "') gives None for an absent one"});
}

Value Evaluator::Collect(const Node& node, const List& contents) {
  offset_ = node.offset;
  const Value collection = contents.Finish(node.kind);
  return collection.is_sequence() ? collection : Distinct(node.kind, contents.items(), memory_);
}

Value Evaluator::Display(const Node& node) {
  List contents(memory_, node.children.size());
  for (const Node& child : node.children) contents.Add(Evaluate(child));
  return Collect(node, contents);
}

Value Evaluator::Comparison(const Node& node) {
  Value left = Evaluate(node[0]);
  for (size_t i = 0; i < node.comparisons.size(); ++i) {
    const Value right = LastOperand(node, i + 1);
    if (!Compare(node.comparisons[i], left, right, memory_)) return Value::Bool(false);
    left = right;
  }
  return Value::Bool(true);
}

Value Evaluator::Attribute(const Node& node) {
  const Value owner = LastOperand(node, 0);
  const std::string_view name = node.name.name;
  const Value found =
      owner.is(Kind::kDict) ? Lookup(owner, Value::Str(name), memory_) : DateField(owner, name);
  if (!found.given()) FailAt(node.offset, {owner.type_name(), " has no attribute '", name, "'"});
  return found;
}

Value Evaluator::Invoke(const Node& node) {
  const size_t first = node.syntax == Syntax::kMethodCall ? 1 : 0;
  const Value self = first == 1 ? Evaluate(node[0]) : Value{};
  for (const Overload& overload : node.overloads) {
    if (overload.builtin->receiver != self.kind) continue;
    std::array<Value, Call::kMaxParameters> arguments;
    for (size_t i = 0; i < overload.parameters.size(); ++i) {
      arguments[overload.parameters[i]] = Evaluate(node[first + i]);
    }
    offset_ = node.offset;
    return overload.builtin->run({memory_, self, {arguments.data(), overload.parameter_count}});
  }
  FailAt(node.offset,
         {self.type_name(), " has no method '", node.name.name, "' that takes these arguments"});
}

Value Evaluator::FormatString(const Node& node) {
  Text text(memory_);
  for (const Node& part : node.children) {
    if (part.syntax == Syntax::kField) {
      const Value value = Evaluate(part[0]);
      AppendFormatted(value, LastOperand(part, 1).text(), text);
    } else {
      text.Append(part.constant.text());
    }
  }
  offset_ = node.offset;
  return Limited(text.Finish());
}

Value Evaluator::Comprehension(const Node& node) {
  List results(memory_);
  RunClauses(node, 1, results);
  return Collect(node, results);
}

void Evaluator::RunClauses(const Node& comprehension, size_t clause, List& results) {
  for (; clause < comprehension.children.size(); ++clause) {
    const Node& node = comprehension[clause];
    if (node.syntax != Syntax::kFor) {
      if (!IsTruthy(Evaluate(node))) return;
      continue;
    }
    const Variable* const outer = variables_;
    for (const Value item : Iterate(LastOperand(node, 1), memory_)) {
      offset_ = node.offset;
      if (++steps_ > kMaxSteps) Fail("comprehensions passed the limit of 10,000 steps");
      Bind(node[0], item);
      RunClauses(comprehension, clause + 1, results);
      variables_ = outer;
    }
    return;
  }
  results.Add(Evaluate(comprehension[0]));
}

void Evaluator::Bind(const Node& target, Value value) {
  if (target.syntax == Syntax::kName) {
    variables_ =
        std::construct_at(memory_.Allocate<Variable>(1), Variable{target.name, value, variables_});
    return;
  }
  const Values items = Iterate(value, memory_);
  if (items.size() != target.children.size()) Fail("the items do not match the names in number");
  for (size_t i = 0; i < items.size(); ++i) Bind(target[i], items[i]);
}

}  // namespace sakia::expression
