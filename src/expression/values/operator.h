// The operators of the language.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace sakia::expression {

enum class Operator : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kFloorDivide,
  kModulo,
  kPower,
  kShiftLeft,
  kShiftRight,
  kBitAnd,
  kBitOr,
  kBitXor,
  kInvert,
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kIn,
  kNotIn,
  kIs,
  kIsNot,
};

inline const char* SymbolOf(Operator op) {
  static constexpr std::array kSymbols = {"+",  "-", "*",  "/",  "//",     "%",  "**",    "<<",
                                          ">>", "&", "|",  "^",  "~",      "==", "!=",    "<",
                                          "<=", ">", ">=", "in", "not in", "is", "is not"};
  return kSymbols[static_cast<size_t>(op)];
}

}  // namespace sakia::expression
