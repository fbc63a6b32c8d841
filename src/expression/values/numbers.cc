#include "expression/values/numbers.h"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "expression/values/long_numbers.h"
#include "format/json/number.h"

namespace sakia::expression {
namespace {

using enum Operator;

constexpr int64_t kMaxPowerOperand = 4'000'000;
constexpr int64_t kLeastInt = std::numeric_limits<int64_t>::min();

bool IsShort(Value number) { return number.form == Form::kPlain && !number.is(Kind::kFloat); }
bool IsNegative(Value integer) { return ExpectInt(integer) < 0; }
bool IsExactAsDouble(Value number) {
  constexpr int64_t kMost = int64_t{1} << 53;
  return number.is(Kind::kFloat) ||
         (number.is_small_integer() && number.integer >= -kMost && number.integer <= kMost);
}

/// The digits of a short number, with `scale` of them after the point.
Int128 Scaled(Value number, int scale) {
  return Int128{number.integer} * kPowersOfTen[scale - number.size];
}

/// Every digit of a finite double.
Value ExactDecimal(double number, Memory& memory) {
  constexpr int kDigits = 767;
  char* const text = memory.Allocate<char>(kDigits + 16);
  const auto end =
      std::to_chars(text, text + kDigits + 16, number, std::chars_format::general, kDigits);
  return Value::Digits(Kind::kDecimal, {text, end.ptr});
}

/// A float that meets a decimal is the decimal that it is written or printed as.
Value BesideDecimal(Value number, Memory& memory) {
  if (!number.is(Kind::kFloat)) return number;
  if (number.form == Form::kLiteral) return number.items[1];
  Text text(memory);
  AppendNumber(number, text);
  return Value::Digits(Kind::kDecimal, text.view());
}

/// Short operands with an exact, short result need no rounding.
Value DecimalArithmetic(Operator op, Value left, Value right, Memory& memory) {
  if (op <= kMultiply && IsShort(left) && IsShort(right)) {
    const int scale = op == kMultiply ? left.size + right.size : std::max(left.size, right.size);
    const Int128 units = op == kMultiply
                             ? Int128{left.integer} * right.integer
                             : Scaled(left, scale) + (op == kAdd ? 1 : -1) * Scaled(right, scale);
    const bool negative_zero = op == kMultiply && units == 0 && (left.integer | right.integer) < 0;
    if (!negative_zero && scale <= JsonValue::kMaxShortDigits && units < kPowersOfTen.back() &&
        units > -kPowersOfTen.back()) {
      return Value::Of(Kind::kDecimal, static_cast<int64_t>(units), scale);
    }
  }
  return LongDecimalArithmetic(op, left, right, memory);
}

double FloatPower(double base, double exponent) {
  const double power = std::pow(base, exponent);
  if (std::isfinite(power) || std::isnan(base) || !std::isfinite(exponent)) return power;
  if (base == 0) Fail("division by zero");
  if (std::isnan(power)) Fail("the power is a complex number");
  Fail("the float is too large");
}

double FloatArithmetic(Operator op, double a, double b) {
  if (op == kAdd) return a + b;
  if (op == kSubtract) return a - b;
  if (op == kMultiply) return a * b;
  if (op == kDivide) return a / b;
  if (op == kPower) return FloatPower(a, b);
  const double rest = std::fmod(a, b);
  const bool wraps = rest != 0 && (rest < 0) != (b < 0);
  if (op == kModulo) return wraps ? rest + b : std::copysign(rest, b);
  const double quotient = (a - rest) / b - (wraps ? 1 : 0);
  if (quotient == 0) return std::copysign(0, a / b);
  const double whole = std::floor(quotient);
  return quotient - whole > 0.5 ? whole + 1 : whole;
}

std::optional<int64_t> SmallPower(int64_t base, int64_t exponent) {
  int64_t power = 1;
  for (; exponent > 0; exponent >>= 1) {
    if ((exponent & 1) != 0 && __builtin_mul_overflow(power, base, &power)) return {};
    if (exponent > 1 && __builtin_mul_overflow(base, base, &base)) return {};
  }
  return power;
}

/// Nothing on overflow.
std::optional<int64_t> SmallArithmetic(Operator op, int64_t a, int64_t b) {
  int64_t result = 0;
  const auto unless = [&](bool overflow) {
    return overflow ? std::nullopt : std::optional(result);
  };
  if (op == kAdd) return unless(__builtin_add_overflow(a, b, &result));
  if (op == kSubtract) return unless(__builtin_sub_overflow(a, b, &result));
  if (op == kMultiply) return unless(__builtin_mul_overflow(a, b, &result));
  if (op == kPower) return SmallPower(a, b);
  if (a == kLeastInt) return {};
  const bool wraps = a % b != 0 && (a < 0) != (b < 0);
  if (op == kModulo) return a % b + (wraps ? b : 0);
  return a / b - (wraps ? 1 : 0);
}

Value IntegerArithmetic(Operator op, Value left, Value right, Memory& memory) {
  if (IsShort(left) && IsShort(right)) {
    if (const auto small = SmallArithmetic(op, left.integer, right.integer)) {
      return Value::Int(*small);
    }
  }
  return LongIntegerArithmetic(op, left, right, memory);
}

Value Shift(Operator op, Value integer, int64_t bits, Memory& memory) {
  if (bits < 0) Fail("a shift count is negative");
  if (!IsTruthy(integer)) return Value::Int(0);
  const int64_t digits = IsShort(integer) ? 19 : integer.size;
  if (op == kShiftRight && bits > 4 * digits) return Value::Int(IsNegative(integer) ? -1 : 0);
  const Value factor =
      IntegerArithmetic(kPower, Value::Int(2), Value::Int(std::min(bits, 4 * kMaxLength)), memory);
  return IntegerArithmetic(op == kShiftLeft ? kMultiply : kFloorDivide, integer, factor, memory);
}

Value Bitwise(Operator op, Value left, Value right, Memory& memory) {
  if (IsShort(left) && IsShort(right)) {
    const Kind kind = left.kind == right.kind ? left.kind : Kind::kInt;
    if (op == kBitAnd) return Value::Of(kind, left.integer & right.integer);
    return Value::Of(kind,
                     op == kBitOr ? left.integer | right.integer : left.integer ^ right.integer);
  }
  // Cuts both numbers near their middle bit, until the halves are short.
  const Value unit =
      Shift(kShiftLeft, Value::Int(1), std::max(left.size, right.size) * 3 / 2, memory);
  const auto half = [&](Operator cut) {
    const auto part = [&](Value number) { return IntegerArithmetic(cut, number, unit, memory); };
    return Bitwise(op, part(left), part(right), memory);
  };
  return IntegerArithmetic(kAdd, IntegerArithmetic(kMultiply, half(kFloorDivide), unit, memory),
                           half(kModulo), memory);
}

void CheckOperands(Operator op, Value left, Value right) {
  if (op != kPower) {
    if (!IsTruthy(right)) Fail("division by zero");
  } else if (std::abs(NearestDouble(left)) > kMaxPowerOperand ||
             std::abs(NearestDouble(right)) > kMaxPowerOperand) {
    Fail("an operand of ** is past the limit of 4,000,000");
  }
}

}  // namespace

Value Arithmetic(Operator op, Value left, Value right, Memory& memory) {
  const bool integers = left.is_integer() && right.is_integer();
  if (op > kPower) {
    if (!integers) return {};
    return op <= kShiftRight ? Shift(op, left, ExpectInt(right), memory)
                             : Bitwise(op, left, right, memory);
  }
  if (op > kMultiply) CheckOperands(op, left, right);
  if (left.is(Kind::kDecimal) || right.is(Kind::kDecimal)) {
    return DecimalArithmetic(op, BesideDecimal(left, memory), BesideDecimal(right, memory), memory);
  }
  if (integers && op != kDivide && (op != kPower || !IsNegative(right))) {
    return IntegerArithmetic(op, left, right, memory);
  }
  if (integers && (!IsExactAsDouble(left) || !IsExactAsDouble(right))) {
    return Value::Float(ToFloat(Value::Digits(Kind::kInt, LongQuotient(left, right, memory))));
  }
  return Value::Float(FloatArithmetic(op, ToFloat(left), ToFloat(right)));
}

Value UnaryArithmetic(Operator op, Value number, Memory& memory) {
  if (number.is_integer()) {
    return IntegerArithmetic(op == kAdd ? kAdd : kSubtract, Value::Int(op == kInvert ? -1 : 0),
                             number, memory);
  }
  if (op == kInvert) return {};
  if (number.is(Kind::kFloat)) {
    if (op == kAdd) return number;
    if (number.form != Form::kLiteral) return Value::Float(-number.real);
    List forms(memory, 2);
    for (const Value form : Values(number.items, 2)) forms.Add(UnaryArithmetic(op, form, memory));
    number.items = forms.items().data();
    return number;
  }
  if (!IsShort(number)) return SignedDecimal(op, number, memory);
  return DecimalArithmetic(op, Value::Int(0), number, memory);
}

std::partial_ordering OrderNumbers(Value left, Value right, Memory& memory) {
  if (IsShort(left) && IsShort(right)) {
    const int scale = std::max(left.size, right.size);
    return Scaled(left, scale) <=> Scaled(right, scale);
  }
  if (IsExactAsDouble(left) && IsExactAsDouble(right)) return ToFloat(left) <=> ToFloat(right);
  if (right.is(Kind::kFloat)) return 0 <=> OrderNumbers(right, left, memory);
  if (!left.is(Kind::kFloat)) return CompareLong(left, right);
  if (!std::isfinite(left.as_double())) return left.as_double() <=> 0;
  return OrderNumbers(right.is(Kind::kDecimal) ? BesideDecimal(left, memory)
                                               : ExactDecimal(left.as_double(), memory),
                      right, memory);
}

Value FloatLiteral(std::string_view digits, Memory& memory) {
  Value decimal = Value::Digits(Kind::kDecimal, digits);
  List forms(memory, 2);
  forms.Add(Value::Float(NearestDouble(decimal)));
  if (digits.size() <= JsonValue::kMaxShortDigits && digits.find_first_of("eE") > digits.size()) {
    decimal = Value::Of(Kind::kDecimal, 0, static_cast<int>(digits.size() - digits.find('.') - 1));
    for (const char digit : digits) {
      if (digit != '.') decimal.integer = decimal.integer * 10 + (digit - '0');
    }
  }
  forms.Add(decimal);
  return {Kind::kFloat, Form::kLiteral, 0, {.items = forms.items().data()}};
}

double NearestDouble(Value number) {
  if (number.is(Kind::kFloat)) return number.as_double();
  if (number.is_small_integer()) return static_cast<double>(number.integer);
  if (IsShort(number)) return fast_float::integer_times_pow10(number.integer, -number.size);
  double nearest = 0;
  fast_float::from_chars(number.text().begin(), number.text().end(), nearest);
  return nearest;
}

double ToFloat(Value number) {
  if (!number.is_number()) FailType("a number", number);
  const double nearest = NearestDouble(number);
  if (number.is(Kind::kInt) && std::isinf(nearest)) Fail("the int is too large for a float");
  return nearest;
}

Value ToInt(Value number, Memory& memory) {
  if (!number.is_number()) FailType("a number", number);
  if (IsShort(number)) return Value::Int(number.integer / kPowersOfTen[number.size]);
  if (number.is(Kind::kInt)) return number;
  if (number.is(Kind::kDecimal)) return TruncateLong(number, memory);
  const double real = number.as_double();
  if (!std::isfinite(real)) Fail("NaN and infinities have no int");
  if (std::abs(real) < 0x1p63) return Value::Int(static_cast<int64_t>(real));
  return TruncateLong(ExactDecimal(real, memory), memory);
}

}  // namespace sakia::expression
