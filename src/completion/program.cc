#include "completion/scripts.h"

namespace sakia::completion {

std::vector<std::string> Program::CommandNames() const {
  std::vector<std::string> names;
  names.reserve(commands.size());
  for (const Command& command : commands) names.push_back(command.name);
  return names;
}

std::vector<std::string> Program::ProgramNames() const {
  std::vector<std::string> names = {name};
  for (const Command& command : commands) {
    if (!command.alias.empty()) names.push_back(command.alias);
  }
  return names;
}

}  // namespace sakia::completion
