#include "expression/expression.h"

#include <string>
#include <utility>

#include "expression/evaluator.h"
#include "expression/syntax/parser.h"
#include "expression/values/json.h"
#include "expression/values/unicode.h"

namespace sakia {
namespace {

using expression::Fault;
using expression::Memory;
using expression::Value;

arrow::Status ToStatus(const Fault& fault, std::string_view source, size_t offset) {
  const std::string_view before = source.substr(0, fault.offset.value_or(offset));
  return arrow::Status::Invalid("column ", CountCharacters(before) + 1, ": ", fault.what());
}

}  // namespace

class Expression::Workspace::Impl : public Memory {};

Expression::Workspace::Workspace() : impl_(std::make_unique<Impl>()) {}
Expression::Workspace::~Workspace() = default;
void Expression::Workspace::Clear() { impl_->Clear(); }

class Expression::Program {
 public:
  Program(std::string_view source, JsonDocument config)
      : source_(source),
        config_document_(std::move(config)),
        config_(config_document_ ? Value::FromJson(*config_document_)
                                 : Value::Collection(expression::Kind::kDict, {})),
        root_(expression::Parse(source_, constants_)) {}

  /// `finish` makes the result from the value.
  template <typename Result, typename Finish>
  arrow::Result<Result> Run(const Scope& scope, Memory& memory, Finish finish) const {
    memory.StartEvaluation();
    expression::Evaluator evaluator(scope, config_, memory);
    try {
      return finish(evaluator.Evaluate(root_));
    } catch (const Fault& fault) {
      return ToStatus(fault, source_, evaluator.offset());
    }
  }

 private:
  std::string source_;
  JsonDocument config_document_;
  Value config_;
  Memory constants_;
  expression::Node root_;
};

arrow::Result<Expression> Expression::Compile(std::string_view source, JsonDocument config) {
  try {
    return Expression(std::make_shared<const Program>(source, std::move(config)));
  } catch (const Fault& fault) {
    return ToStatus(fault, source, 0);
  }
}

arrow::Result<const JsonValue*> Expression::Evaluate(const Scope& scope,
                                                     Workspace& workspace) const {
  Memory& memory = workspace.impl();
  return program_->Run<const JsonValue*>(
      scope, memory, [&](Value value) { return &expression::ToJson(value, memory); });
}

arrow::Result<bool> Expression::Test(const Scope& scope, Workspace& workspace) const {
  return program_->Run<bool>(scope, workspace.impl(), expression::IsTruthy);
}

}  // namespace sakia
