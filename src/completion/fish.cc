#include <format>

#include <arrow/util/string.h>

#include "completion/quoting.h"
#include "completion/scripts.h"

namespace sakia::completion {
namespace {

using arrow::internal::JoinStrings;

// Only the first command on the line counts: a later `status` or `target` is a file's name.
constexpr std::string_view kPreamble = R"(function __{0}_in --argument-names wanted
    for word in (commandline -opc)[2..]
        if contains -- $word {1}
            test "$word" = "$wanted"
            return
        end
    end
    test -z "$wanted"
end

)";

std::string Described(const std::string& description) {
  return " -d '" + Escaped(description, R"('\)") + "'\n";
}

std::string Offer(const Value& value) {
  if (value.is_path) return " -F";
  return value.choices.empty() ? " -f" : " -f -a '" + JoinStrings(value.choices, " ") + "'";
}

/// `start` is the `complete` command, as far as it says where the rules apply.
std::string Rules(const std::string& start, const std::vector<Flag>& flags, const Value& operands) {
  std::string rules = start + Offer(operands) + '\n';
  for (const Flag& flag : flags) {
    rules += std::format("{} -l {}{}{}", start, flag.name,
                         flag.value ? " -r" + Offer(*flag.value) : "", Described(flag.description));
  }
  return rules;
}

}  // namespace

std::string FishScript(const Program& program) {
  const auto within = [&](const std::string& command) {
    return std::format("complete -c {0} -n '__{0}_in {1}'", program.name, command);
  };
  std::string script =
      std::format(kPreamble, program.name, JoinStrings(program.CommandNames(), " "));
  script += Rules(within(""), program.flags, {});
  for (const Command& command : program.commands) {
    script += std::format("\n{} -a {}{}", within(""), command.name, Described(command.description));
    script += Rules(within(command.name), command.flags, command.operands);
    if (!command.alias.empty()) {
      script += Rules("complete -c " + command.alias, command.flags, command.operands);
    }
  }
  return script;
}

}  // namespace sakia::completion
