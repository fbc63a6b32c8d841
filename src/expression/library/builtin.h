// The functions and methods that an expression can call.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "expression/values/memory.h"

namespace sakia::expression {

struct Call {
  static constexpr size_t kMaxParameters = 8;

  Value operator[](size_t parameter) const { return arguments[parameter]; }

  Memory& memory;
  Value self;
  Values arguments;  ///< One for each parameter; absent where none was given.
};

struct Builtin {
  Kind receiver;  ///< `kAbsent` for a function.
  const char* name;
  /// Names between spaces, with `?` after an optional one. As in Python, those before a `/` are
  /// passed by position, and those after a `*` by name.
  std::string_view parameters;
  Value (*run)(const Call&);
};

std::span<const Builtin> CoreBuiltins();
std::span<const Builtin> StringMethods();
std::span<const Builtin> DateBuiltins();

}  // namespace sakia::expression
