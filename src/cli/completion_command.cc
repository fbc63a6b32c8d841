// `sakia completion`, which describes the other commands' flags to a shell.

#include <iostream>
#include <map>

#include "cli/commands.h"
#include "completion/scripts.h"
#include "singer/flags.h"
#include "target_s3/object_target.h"

namespace sakia {
namespace {

constexpr const char* kExamples = R"(Examples:
  source <(sakia completion bash)    # in ~/.bashrc
  source <(sakia completion zsh)     # in ~/.zshrc, after compinit
  sakia completion fish | source     # in ~/.config/fish/config.fish)";

/// CLI11 shows a set of choices only in the type's name, as in `TEXT:{md5,crc32c}`.
completion::Value ValueOf(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  if (const size_t open = type.find('{'); open != std::string::npos) {
    return {.choices = CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',')};
  }
  return {.is_path = option.get_positional() || type == "FILE" || type == "PATH"};
}

/// Leaves out what `--help` leaves out.
completion::Command Describe(const CLI::App& app) {
  completion::Command command;
  command.name = app.get_name();
  command.description = app.get_description();
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;
    if (option->get_positional()) command.operands = ValueOf(*option);
    const bool takes_value = option->get_items_expected_min() > 0;
    for (const std::string& name : option->get_lnames()) {
      command.flags.push_back(
          {.name = name,
           .description = option->get_description(),
           .value = takes_value ? std::optional(ValueOf(*option)) : std::nullopt,
           .repeats = option->get_expected_max() > 1});
    }
  }
  return command;
}

/// `sakia target` passes its flags on unread, so they are not among the program's own.
completion::Command DescribeTarget() {
  const TargetDefinition definition = ObjectTargetDefinition();
  CLI::App app(definition.description, "target");
  TargetFlags flags;
  flags.AddTo(app, definition);
  completion::Command command = Describe(app);
  command.alias = definition.name;
  return command;
}

completion::Program DescribeProgram(const CLI::App& app) {
  completion::Program program{.name = app.get_name(), .flags = Describe(app).flags};
  for (const CLI::App* command : app.get_subcommands({})) {
    if (command->get_group().empty()) continue;
    program.commands.push_back(command->get_name() == "target" ? DescribeTarget()
                                                               : Describe(*command));
  }
  return program;
}

}  // namespace

void AddCompletionCommand(CLI::App& app) {
  const std::map<std::string, std::string (*)(const completion::Program&)> scripts = {
      {"bash", completion::BashScript},
      {"fish", completion::FishScript},
      {"zsh", completion::ZshScript}};
  CLI::App* command =
      app.add_subcommand("completion", "Print a shell's script for completing commands and flags");
  command->footer(kExamples);
  const CLI::Option* shell =
      command->add_option("shell", "The shell")->required()->check(CLI::IsMember(scripts));
  command->callback([&app, scripts, shell] {
    std::cout << scripts.at(shell->as<std::string>())(DescribeProgram(app));
  });
}

}  // namespace sakia
