// Scripts that make a shell complete a program's commands, flags and values.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sakia::completion {

// Only descriptions may hold characters that a shell treats specially.

/// What a flag or a command takes. With no choices and no path, nothing is offered.
struct Value {
  std::vector<std::string> choices{};
  bool is_path = false;
};

struct Flag {
  std::string name;  ///< Without its dashes.
  std::string description;
  std::optional<Value> value;
  bool repeats = false;
};

struct Command {
  std::string name;
  std::string description;
  std::vector<Flag> flags;
  Value operands;
  std::string alias;  ///< A program that is this command under another name, if there is one.
};

struct Program {
  std::string name;
  std::vector<Flag> flags;
  std::vector<Command> commands{};

  std::vector<std::string> CommandNames() const;
  /// Its own, then the aliases.
  std::vector<std::string> ProgramNames() const;
};

/// Each script works both when it is sourced and from the shell's folder of completions.
std::string BashScript(const Program& program);
std::string ZshScript(const Program& program);
std::string FishScript(const Program& program);

}  // namespace sakia::completion
