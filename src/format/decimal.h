// Exact arithmetic on the digits of a JSON number, of any size, without allocating.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sakia {

__extension__ using Int128 = __int128;

/// Borrows its text.
class Decimal {
 public:
  /// The digits that a 128-bit decimal holds.
  static constexpr int kMaxDigits = 38;

  /// `number` is a valid, finite JSON number.
  explicit Decimal(std::string_view number);

  /// Without the zeros at either end; none for zero.
  int64_t significant_digits() const { return std::ssize(head_) + std::ssize(tail_); }
  /// Before the point; zero or less for a number below 1.
  int64_t integer_digits() const { return significant_digits() + exponent_; }
  /// After the point, without the zeros at the end.
  int64_t fraction_digits() const { return exponent_ < 0 ? -exponent_ : 0; }
  /// After the point, as written: 2 for `0.10` and for `1e-2`.
  int64_t written_fraction_digits() const { return written_exponent_ < 0 ? -written_exponent_ : 0; }
  /// The power of ten of the last digit that was written.
  int64_t written_exponent() const { return written_exponent_; }
  bool is_positive() const { return !negative_ && significant_digits() > 0; }

  /// -1, 0 or 1 as this number is below, at or above `other`.
  int Compare(const Decimal& other) const;

  /// `step` is positive and has fewer than `kMaxDigits` significant digits.
  bool IsMultipleOf(const Decimal& step) const;

  /// This number times 10^`scale`, if that is whole and has at most `kMaxDigits` digits.
  std::optional<Int128> Scaled(int scale) const;

  std::optional<int64_t> ToInt64() const;

  /// One spelling for all equal numbers.
  std::string Canonical() const;

 private:
  int DigitAt(int64_t index) const {
    const auto at = static_cast<size_t>(index);
    return (at < head_.size() ? head_[at] : tail_[at - head_.size()]) - '0';
  }
  Int128 Significand() const;

  // The number is the digits of `head_` then `tail_`, times 10^`exponent_`.
  std::string_view head_;
  std::string_view tail_;
  int64_t exponent_ = 0;
  int64_t written_exponent_ = 0;
  bool negative_ = false;
};

/// How well the nearest double stands for a number.
enum class DoubleFit : uint8_t {
  kFits,     ///< Up to 17 digits, which is all that a double is ever printed with.
  kRounded,  ///< More digits, or too near to zero.
  kMisfit,   ///< Too large, or written as an integer that no double equals.
};

struct NearestDouble {
  double value;
  DoubleFit fit;
};

/// `number` is a valid JSON number, `NaN` or an infinity.
NearestDouble ToDouble(std::string_view number);

/// Whether printing the nearest double gives the finite `number` back.
bool SurvivesAsDouble(std::string_view number);

}  // namespace sakia
