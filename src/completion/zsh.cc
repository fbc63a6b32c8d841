#include <format>

#include <arrow/util/string.h>

#include "completion/quoting.h"
#include "completion/scripts.h"

namespace sakia::completion {
namespace {

using arrow::internal::JoinStrings;

constexpr std::string_view kScript = R"(#compdef {1}

{2}_{0}() {{
  local curcontext=$curcontext state state_descr line
  local -A opt_args
  local -a commands=({3}
  )
  case $service in
{4}  esac
  {5} \
    '1: :->command' '*:: :->arguments' && return
  case $state in
    command) _describe command commands ;;
    arguments) (( $+functions[_{0}_$line[1]] )) && _{0}_$line[1] ;;
  esac
}}

if [[ $funcstack[1] == _{0} ]]; then _{0} "$@"; else compdef _{0} {1}; fi
)";

std::string Quoted(std::string_view text) { return '"' + Escaped(text, R"("$\`)") + '"'; }

std::string Action(const Value& value) {
  if (value.is_path) return ":path:_files";
  return value.choices.empty() ? ":value: " : ":value:(" + JoinStrings(value.choices, " ") + ")";
}

std::string Arguments(std::string call, const std::vector<Flag>& flags) {
  for (const Flag& flag : flags) {
    call += " \\\n    ";
    call += Quoted(std::format("{}--{}{}[{}]{}", flag.repeats ? "*" : "", flag.name,
                               flag.value ? "=" : "", Escaped(flag.description, R"([]:\)"),
                               flag.value ? Action(*flag.value) : ""));
  }
  return call;
}

}  // namespace

std::string ZshScript(const Program& program) {
  std::string functions;
  std::string names;
  std::string aliases;
  for (const Command& command : program.commands) {
    const std::string function = std::format("_{}_{}", program.name, command.name);
    std::string call = Arguments("_arguments -S", command.flags);
    if (command.operands.is_path || !command.operands.choices.empty()) {
      call += " \\\n    " + Quoted('*' + Action(command.operands));
    }
    functions += std::format("{}() {{\n  {}\n}}\n\n", function, call);
    names += "\n    " + Quoted(command.name + ':' + command.description);
    if (!command.alias.empty()) {
      aliases += std::format("    {}) {}; return ;;\n", command.alias, function);
    }
  }
  return std::format(kScript, program.name, JoinStrings(program.ProgramNames(), " "), functions,
                     names, aliases, Arguments("_arguments -C", program.flags));
}

}  // namespace sakia::completion
