// Evaluates the cases on standard input, for the Python tests in this folder.
//
// A line has `source`, `record` and `config`. Its answer is `refused` or `error` with the message,
// or `value` with the result and its `truth`.
#include <iostream>
#include <string>

#include "expression/expression.h"
#include "format/json/spelling.h"

namespace sakia {
namespace {

std::string Failure(const std::string& stage, const arrow::Status& status) {
  return "{\"" + stage + "\":" + QuoteJson(status.message()) + "}";
}

std::string Answer(const JsonDocument& request, Expression::Workspace& workspace) {
  const auto compiled = Expression::Compile(request->Find("source")->text(),
                                            JsonDocument(request, request->Find("config")));
  if (!compiled.ok()) return Failure("refused", compiled.status());
  const Expression::Scope scope{*request->Find("record"), "name", "people", "users"};
  const auto value = compiled->Evaluate(scope, workspace);
  if (!value.ok()) return Failure("error", value.status());
  // The value is spelled afterwards, since it must outlast other evaluations.
  const std::string truth = compiled->Test(scope, workspace).ValueOrDie() ? "true" : "false";
  return "{\"value\":" + CompactJson(**value) + ",\"truth\":" + truth + "}";
}

}  // namespace
}  // namespace sakia

int main() {
  sakia::Expression::Workspace workspace;
  for (std::string line; std::getline(std::cin, line); workspace.Clear()) {
    std::cout << sakia::Answer(sakia::ParseJsonDocument(line).ValueOrDie(), workspace) << '\n';
  }
}
