// A compiled expression, as a tree.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "expression/library/builtin.h"
#include "expression/values/operator.h"

namespace sakia::expression {

/// The comments say what the children are.
enum class Syntax : uint8_t {
  kConstant,
  kName,
  kDisplay,        ///< The contents of a collection of `kind`.
  kUnary,          ///< The operand of `op`.
  kBinary,         ///< The operands of `op`.
  kComparison,     ///< Two or more operands; `comparisons` are between them.
  kNot,            ///< The operand.
  kAnd,            ///< Two operands.
  kOr,             ///< Two operands.
  kConditional,    ///< The result if true, the condition, the result if false.
  kAttribute,      ///< What has the attribute `name`.
  kSubscript,      ///< The container and the index.
  kSlice,          ///< The sequence, start, stop and step.
  kFunctionCall,   ///< The arguments.
  kMethodCall,     ///< The receiver, then the arguments.
  kFormatString,   ///< Constant strings and fields.
  kField,          ///< The value and its format spec.
  kComprehension,  ///< The item, then clauses: each a `kFor` or a condition.
  kFor,            ///< The target and the iterable.
};

/// What a name stands for, unless a comprehension has bound it.
enum class Meaning : uint8_t { kProperty, kRecord, kSelf, kConfig, kStream, kSourceStream };

/// A builtin that a call's arguments fit.
struct Overload {
  const Builtin* builtin;
  size_t parameter_count;
  std::vector<uint8_t> parameters;  ///< The one that each argument is for.
};

struct Node {
  const Node& operator[](size_t child) const { return children[child]; }

  Syntax syntax = Syntax::kConstant;
  size_t offset = 0;  ///< In bytes of the source.
  Operator op = Operator::kAdd;
  Kind kind = Kind::kList;
  Meaning meaning = Meaning::kProperty;
  int height = 0;
  Value constant{};
  JsonKey name{};
  std::vector<Node> children{};
  std::vector<Operator> comparisons{};
  std::vector<Overload> overloads{};
};

}  // namespace sakia::expression
