#include "expression/syntax/calls.h"

#include <algorithm>
#include <optional>
#include <string>

namespace sakia::expression {
namespace {

struct Parameter {
  std::string_view name;
  bool required;
  bool by_position;
  bool by_name = true;
};

std::vector<const Builtin*> AllBuiltins() {
  std::vector<const Builtin*> all;
  for (const auto table : {CoreBuiltins(), StringMethods(), DateBuiltins()}) {
    for (const Builtin& builtin : table) all.push_back(&builtin);
  }
  return all;
}

std::vector<Parameter> ParametersOf(const Builtin& builtin) {
  std::vector<Parameter> parameters;
  bool by_position = true;
  for (std::string_view rest = builtin.parameters; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    if (word == "/") {
      for (Parameter& parameter : parameters) parameter.by_name = false;
    } else if (word == "*") {
      by_position = false;
    } else {
      parameters.push_back({word.substr(0, word.find('?')), !word.ends_with('?'), by_position});
    }
  }
  return parameters;
}

std::optional<Overload> Bind(const Builtin& builtin, std::span<const std::string_view> keywords) {
  std::vector<Parameter> parameters = ParametersOf(builtin);
  Overload overload{&builtin, parameters.size(), {}};
  for (size_t i = 0; i < keywords.size(); ++i) {
    const size_t at =
        keywords[i].empty()
            ? i
            : std::ranges::find(parameters, keywords[i], &Parameter::name) - parameters.begin();
    if (at >= parameters.size()) return {};
    Parameter& parameter = parameters[at];
    if (!(keywords[i].empty() ? parameter.by_position : parameter.by_name)) return {};
    parameter.required = parameter.by_name = false;
    overload.parameters.push_back(static_cast<uint8_t>(at));
  }
  if (std::ranges::any_of(parameters, &Parameter::required)) return {};
  return overload;
}

std::string SignatureOf(const Builtin& builtin) {
  std::string list;
  for (const Parameter& parameter : ParametersOf(builtin)) {
    if (!list.empty()) list += ", ";
    if (!parameter.required) list += '[';
    list += parameter.name;
    if (!parameter.by_position) list += '=';
    if (!parameter.required) list += ']';
  }
  return std::string(builtin.name) + "(" + list + ")";
}

}  // namespace

bool LeadsToFunction(std::string_view path) {
  return std::ranges::any_of(AllBuiltins(), [&](const Builtin* builtin) {
    const std::string_view name = builtin->name;
    return name == path || (name.starts_with(path) && name[path.size()] == '.');
  });
}

std::vector<Overload> FindOverloads(Syntax call, std::string_view name,
                                    std::span<const std::string_view> keywords, size_t offset) {
  const bool is_method = call == Syntax::kMethodCall;
  std::vector<Overload> overloads;
  std::string signatures;
  for (const Builtin* builtin : AllBuiltins()) {
    if (builtin->name != name || (builtin->receiver != Kind::kAbsent) != is_method) continue;
    if (auto overload = Bind(*builtin, keywords)) overloads.push_back(*std::move(overload));
    signatures += (signatures.empty() ? "" : " or ") + SignatureOf(*builtin);
  }
  if (signatures.empty()) {
    FailAt(offset, {"the ", is_method ? "method" : "function", " '", name, "' is not supported"});
  }
  if (overloads.empty()) FailAt(offset, {"the arguments do not fit ", signatures});
  return overloads;
}

}  // namespace sakia::expression
