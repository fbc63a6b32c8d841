#include <format>

#include <arrow/util/string.h>

#include "completion/scripts.h"

namespace sakia::completion {
namespace {

using arrow::internal::JoinStrings;

// Bash makes three words of `--flag=value`. After `--` comes another program's command line.
constexpr std::string_view kScript = R"(_{0}() {{
  local typed=$2 previous=$3 command='' word words=''
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  case ${{1##*/}} in
{1}  esac
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in
      --) compopt -o default; return ;;
      {2}) command=${{command:-$word}} ;;
    esac
  done
  case "$command $previous $typed" in
{3}  esac
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
}}
complete -F _{0} {4}
)";

std::string Offer(const std::string& pattern, const Value& value) {
  return std::format(
      "    {}) {} ;;\n", pattern,
      value.is_path ? "compopt -o default" : "words='" + JoinStrings(value.choices, " ") + "'");
}

std::string Cases(const std::string& command, const std::vector<Flag>& flags,
                  const Value& operands) {
  std::string cases;
  Value names;
  for (const Flag& flag : flags) {
    names.choices.push_back("--" + flag.name);
    if (flag.value) cases += Offer(std::format("'{} --{} '*", command, flag.name), *flag.value);
  }
  cases += Offer(std::format("'{} '*' -'*", command), names);
  const bool has_operands = operands.is_path || !operands.choices.empty();
  return cases + Offer(std::format("'{} '*", command), has_operands ? operands : names);
}

}  // namespace

std::string BashScript(const Program& program) {
  std::string aliases;
  std::string cases = Cases("", program.flags, {.choices = program.CommandNames()});
  for (const Command& command : program.commands) {
    if (!command.alias.empty()) {
      aliases += std::format("    {}) command={} ;;\n", command.alias, command.name);
    }
    cases += Cases(command.name, command.flags, command.operands);
  }
  return std::format(kScript, program.name, aliases, JoinStrings(program.CommandNames(), " | "),
                     cases, JoinStrings(program.ProgramNames(), " "));
}

}  // namespace sakia::completion
