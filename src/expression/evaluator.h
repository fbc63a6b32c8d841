// Runs a compiled expression on one record.
#pragma once

#include <cstddef>
#include <cstdint>

#include "expression/expression.h"
#include "expression/syntax/node.h"

namespace sakia::expression {

class Evaluator {
 public:
  Evaluator(const Expression::Scope& scope, Value config, Memory& memory)
      : scope_(scope), config_(config), memory_(memory) {}

  Value Evaluate(const Node& node) {
    if (node.syntax == Syntax::kConstant) return node.constant;
    return node.syntax == Syntax::kName ? Name(node) : Compound(node);
  }

  /// Where the operation in hand is in the source.
  size_t offset() const { return offset_; }

 private:
  /// A name that a comprehension has bound.
  struct Variable {
    JsonKey name;
    Value value;
    const Variable* outer;
  };

  Value Compound(const Node& node);
  /// The last operand of `node`; a fault after it is that of `node`.
  Value LastOperand(const Node& node, size_t child);
  Value Name(const Node& node);
  Value Display(const Node& node);
  Value Comparison(const Node& node);
  Value Attribute(const Node& node);
  Value Invoke(const Node& node);
  Value FormatString(const Node& node);
  Value Comprehension(const Node& node);
  void RunClauses(const Node& comprehension, size_t clause, List& results);
  void Bind(const Node& target, Value value);
  Value Collect(const Node& node, const List& contents);

  const Expression::Scope& scope_;
  Value config_;
  Memory& memory_;
  const Variable* variables_ = nullptr;
  int64_t steps_ = 0;
  size_t offset_ = 0;
};

}  // namespace sakia::expression
