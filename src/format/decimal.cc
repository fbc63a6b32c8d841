#include "format/decimal.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

#include <fast_float/fast_float.h>

namespace sakia {
namespace {

std::string_view TakeDigits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

/// `text` follows the `e`. Saturates far beyond any count of digits.
int64_t ReadExponent(std::string_view text) {
  constexpr int64_t kLimit = int64_t{1} << 56;
  const bool negative = text.front() == '-';
  if (negative || text.front() == '+') text.remove_prefix(1);
  int64_t exponent = 0;
  for (const char digit : text) exponent = std::min(exponent * 10 + (digit - '0'), kLimit);
  return negative ? -exponent : exponent;
}

int64_t TrimTrailingZeros(std::string_view& digits) {
  const int64_t before = std::ssize(digits);
  while (digits.ends_with('0')) digits.remove_suffix(1);
  return before - std::ssize(digits);
}

}  // namespace

Decimal::Decimal(std::string_view number) : negative_(number.front() == '-') {
  if (negative_) number.remove_prefix(1);
  head_ = TakeDigits(number);
  if (number.starts_with('.')) {
    number.remove_prefix(1);
    tail_ = TakeDigits(number);
  }
  exponent_ = (number.empty() ? 0 : ReadExponent(number.substr(1))) - std::ssize(tail_);
  written_exponent_ = exponent_;

  exponent_ += TrimTrailingZeros(tail_);
  if (head_ == "0") {
    head_ = {};
    while (tail_.starts_with('0')) tail_.remove_prefix(1);
  }
  if (tail_.empty()) exponent_ += TrimTrailingZeros(head_);
  if (significant_digits() == 0) {
    exponent_ = 0;
    negative_ = false;
  }
}

int Decimal::Compare(const Decimal& other) const {
  const auto sign_of = [](const Decimal& number) {
    return number.negative_ ? -1 : static_cast<int>(number.is_positive());
  };
  const int sign = sign_of(*this);
  if (sign != sign_of(other)) return sign < sign_of(other) ? -1 : 1;
  int64_t difference = integer_digits() - other.integer_digits();
  const int64_t shared = std::min(significant_digits(), other.significant_digits());
  for (int64_t i = 0; difference == 0 && i < shared; ++i) {
    difference = DigitAt(i) - other.DigitAt(i);
  }
  if (difference == 0) difference = significant_digits() - other.significant_digits();
  return sign * static_cast<int>(std::clamp<int64_t>(difference, -1, 1));
}

bool Decimal::IsMultipleOf(const Decimal& step) const {
  if (significant_digits() == 0) return true;
  // The significand does not end in zero, so no power of ten divides it.
  if (exponent_ < step.exponent_) return false;
  const Int128 divisor = step.Significand();
  if (divisor == 1) return true;
  // Zeros bring only factors of 2 and 5, and the divisor has fewer than 128 of either.
  const int64_t zeros = std::min<int64_t>(exponent_ - step.exponent_, 128);
  Int128 rest = 0;
  for (int64_t i = 0; i < significant_digits() + zeros; ++i) {
    rest = (rest * 10 + (i < significant_digits() ? DigitAt(i) : 0)) % divisor;
  }
  return rest == 0;
}

Int128 Decimal::Significand() const {
  Int128 value = 0;
  for (const char digit : head_) value = value * 10 + (digit - '0');
  for (const char digit : tail_) value = value * 10 + (digit - '0');
  return value;
}

std::optional<Int128> Decimal::Scaled(int scale) const {
  if (fraction_digits() > scale || integer_digits() + scale > kMaxDigits) return std::nullopt;
  Int128 value = Significand();
  for (int64_t i = 0; i < exponent_ + scale; ++i) value *= 10;
  return negative_ ? -value : value;
}

std::optional<int64_t> Decimal::ToInt64() const {
  const std::optional<Int128> value = Scaled(0);
  if (!value || static_cast<int64_t>(*value) != *value) return std::nullopt;
  return static_cast<int64_t>(*value);
}

std::string Decimal::Canonical() const {
  return std::format("{}{}{}e{}", negative_ ? "-" : "", head_, tail_, exponent_);
}

NearestDouble ToDouble(std::string_view number) {
  constexpr int kPrintedDigits = std::numeric_limits<double>::max_digits10;
  double value = 0;
  const auto read = fast_float::from_chars(number.data(), number.data() + number.size(), value);
  if (read.ec != std::errc()) {
    return {value, std::isinf(value) ? DoubleFit::kMisfit : DoubleFit::kRounded};
  }
  if (!std::isfinite(value)) return {value, DoubleFit::kFits};
  const bool large = std::abs(value) >= 0x1p53;
  if (large && number.find_first_of(".eE") == std::string_view::npos) {
    return {value, std::format("{:.0f}", value) == number ? DoubleFit::kFits : DoubleFit::kMisfit};
  }
  const Decimal exact(number);
  // At both ends of the range, even a few digits can be more than a double holds.
  const bool rounded =
      exact.significant_digits() > kPrintedDigits ||
      ((large || std::fpclassify(value) == FP_SUBNORMAL) &&

       exact.Compare(Decimal(std::format("{:.{}e}", value, exact.significant_digits() - 1))) != 0);
  return {value, rounded ? DoubleFit::kRounded : DoubleFit::kFits};
}

bool SurvivesAsDouble(std::string_view number) {
  const NearestDouble nearest = ToDouble(number);
  if (nearest.fit != DoubleFit::kFits) return false;
  const Decimal exact(number);
  return exact.significant_digits() <= std::numeric_limits<double>::digits10 ||
         Decimal(std::format("{}", nearest.value)).Compare(exact) == 0;
}

}  // namespace sakia
