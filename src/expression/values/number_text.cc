// Numbers from text and to text.
#include <array>
#include <charconv>
#include <cmath>

#include <fast_float/fast_float.h>

#include "expression/values/long_numbers.h"
#include "expression/values/numbers.h"
#include "expression/values/unicode.h"

namespace sakia::expression {
namespace {

using Buffer = std::array<char, 72>;

template <typename... Arguments>
std::string_view Print(Buffer& buffer, Arguments... arguments) {
  return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), arguments...).ptr};
}

/// Without the space around it, and with the digits of every script as ASCII.
std::string_view Normalized(std::string_view text, Memory& memory) {
  if (std::ranges::all_of(text, [](char byte) { return byte > ' ' && byte < 0x7F; })) return text;
  text = Strip(text, Ends::kBoth, IsSpace);
  Text plain(memory);
  while (!text.empty()) {
    const std::string_view character = TakeFirst(text);
    const int digit = DigitValue(character);
    plain.Add(digit < 0 ? character[0] : static_cast<char>('0' + digit));
  }
  return plain.view();
}

bool TakeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

int DigitOf(char letter) {
  if (IsAsciiDigit(letter)) return letter - '0';
  const int lower = letter | 0x20;
  return lower >= 'a' && lower <= 'z' ? lower - 'a' + 10 : 36;
}

/// An underscore that is not between two digits stays, and so spoils the number.
std::string_view WithoutUnderscores(std::string_view text, int64_t base, Memory& memory) {
  if (!text.contains('_')) return text;
  Text plain(memory);
  for (size_t i = 0; i < text.size(); ++i) {
    const bool joins = text[i] == '_' && i > 0 && i + 1 < text.size() &&
                       DigitOf(text[i - 1]) < base && DigitOf(text[i + 1]) < base;
    if (!joins) plain.Add(text[i]);
  }
  return plain.view();
}

/// Returns the base that holds, or 1 for a zero, which no other digit may follow.
int64_t TakePrefix(std::string_view& text, int64_t base) {
  if (text.size() < 2 || text[0] != '0') return base == 0 ? 10 : base;
  for (const auto& [letter, named] : {std::pair{'x', 16}, {'o', 8}, {'b', 2}}) {
    if ((text[1] | 0x20) == letter && (base == 0 || base == named)) {
      text.remove_prefix(text.substr(2).starts_with('_') ? 3 : 2);
      return named;
    }
  }
  return base == 0 ? 1 : base;
}

/// Halves the digits until they fit a word.
Value FromDigits(std::string_view digits, int base, Memory& memory) {
  int64_t small = 0;
  if (std::from_chars(digits.begin(), digits.end(), small, base).ec == std::errc()) {
    return Value::Int(small);
  }
  const int64_t low = std::ssize(digits) / 2;
  const Value unit = Arithmetic(Operator::kPower, Value::Int(base), Value::Int(low), memory);
  const Value leading = FromDigits(digits.substr(0, digits.size() - low), base, memory);
  return Arithmetic(Operator::kAdd, Arithmetic(Operator::kMultiply, leading, unit, memory),
                    FromDigits(digits.substr(digits.size() - low), base, memory), memory);
}

/// Appends at least `width` digits of a number that is not negative.
void AppendDigits(Value integer, int base, int64_t width, Text& out) {
  if (integer.is_small_integer()) {
    Buffer buffer;
    const std::string_view digits = Print(buffer, integer.integer, base);
    out.Repeat("0", width - std::ssize(digits));
    out.Append(digits);
    return;
  }
  Memory& memory = out.memory();
  const int64_t low = integer.size / 2;
  const Value unit = Arithmetic(Operator::kPower, Value::Int(base), Value::Int(low), memory);
  AppendDigits(Arithmetic(Operator::kFloorDivide, integer, unit, memory), base, width - low, out);
  AppendDigits(Arithmetic(Operator::kModulo, integer, unit, memory), base, low, out);
}

void AppendFloat(double number, Text& out) {
  if (std::isnan(number)) {
    out.Append("nan");
    return;
  }
  const bool fixed = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e16);
  Buffer buffer;
  const std::string_view text =
      Print(buffer, number, fixed ? std::chars_format::fixed : std::chars_format::scientific);
  out.Append(text);
  if (fixed && number == std::trunc(number)) out.Append(".0");
}

void AppendDecimal(Value decimal, Text& out) {
  // Past six fraction digits, Python may choose an exponent.
  if (decimal.form == Form::kDigits || decimal.size > 6) {
    AppendLong(decimal, "", out);
    return;
  }
  if (decimal.integer < 0) out.Add('-');
  AppendDigits(Value::Int(std::abs(decimal.integer)), 10, decimal.size + 1, out);
  if (decimal.size == 0) return;
  out.Add('.');
  const std::span<char> tail = out.items().last(decimal.size + 1);
  std::ranges::rotate(tail, tail.end() - 1);
}

}  // namespace

Value ParseInt(std::string_view text, int64_t base, Memory& memory) {
  if (base < 0 || base == 1 || base > 36) Fail("the base is not 0, nor from 2 to 36");
  text = Normalized(text, memory);
  const bool negative = TakeSign(text);
  base = TakePrefix(text, base);
  text = WithoutUnderscores(text, base, memory);
  if (text.empty() || std::ranges::any_of(text, [&](char c) { return DigitOf(c) >= base; })) {
    Fail("the text is not an int");
  }
  CheckLength(std::ssize(text));
  const Value number = FromDigits(text, std::max(static_cast<int>(base), 2), memory);
  return negative ? UnaryArithmetic(Operator::kSubtract, number, memory) : number;
}

double ParseFloat(std::string_view text, Memory& memory) {
  text = WithoutUnderscores(Normalized(text, memory), 10, memory);
  const bool negative = TakeSign(text);
  double number = 0;
  if (text.empty() || text.starts_with('-') || text.ends_with(')') ||
      fast_float::from_chars(text.begin(), text.end(), number).ptr != text.end()) {
    Fail("the text is not a float");
  }
  return negative ? -number : number;
}

void AppendInteger(Value integer, int base, Text& out) {
  Buffer buffer;
  if (integer.is_small_integer()) {
    out.Append(Print(buffer, integer.integer, base));
    return;
  }
  if (base == 10) {
    out.Append(integer.text());
    return;
  }
  std::string_view digits = integer.text();
  if (TakeSign(digits)) out.Add('-');
  AppendDigits(Value::Digits(Kind::kInt, digits), base, 0, out);
}

void AppendNumber(Value number, Text& out) {
  if (number.is(Kind::kBool)) {
    out.Append(number.integer != 0 ? "True" : "False");
  } else if (number.is(Kind::kInt)) {
    AppendInteger(number, 10, out);
  } else if (number.is(Kind::kFloat)) {
    AppendFloat(number.as_double(), out);
  } else {
    AppendDecimal(number, out);
  }
}

}  // namespace sakia::expression
