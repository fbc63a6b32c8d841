#include "postgres/encode/numeric.h"

#include <charconv>
#include <utility>

namespace sakia::postgres {
namespace {

// From src/backend/utils/adt/numeric.c. A value is a count of groups of four digits, the power of
// 10,000 of the first, a sign, the count of digits to show after the point, and the groups.
constexpr uint16_t kPositive = 0x0000;
constexpr uint16_t kNegative = 0x4000;
constexpr uint16_t kNan = 0xC000;
constexpr uint16_t kPositiveInfinity = 0xD000;
constexpr uint16_t kNegativeInfinity = 0xF000;
constexpr int64_t kMaxWholeDigits = 131'072;
constexpr int64_t kMaxShownDigits = 16'383;

bool TakeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view TakeDigits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  return std::exchange(text, text.substr(count)).substr(0, count);
}

/// A finite number as SQL spells it, which unlike JSON allows `+1`, `007` and `.5`. A digit is
/// addressed by its power of ten.
class Digits {
 public:
  static std::optional<Digits> Parse(std::string_view text) {
    Digits digits;
    digits.negative_ = TakeSign(text);
    digits.whole_ = TakeDigits(text);
    if (text.starts_with('.')) {
      text.remove_prefix(1);
      digits.fraction_ = TakeDigits(text);
    }
    if (digits.whole_.empty() && digits.fraction_.empty()) return std::nullopt;
    if (text.starts_with('e') || text.starts_with('E')) {
      text.remove_prefix(1);
      const bool down = TakeSign(text);
      const std::string_view power = TakeDigits(text);
      uint32_t size = 0;
      if (std::from_chars(power.begin(), power.end(), size).ec != std::errc()) return std::nullopt;
      digits.exponent_ = down ? -int64_t{size} : size;
    }
    if (!text.empty()) return std::nullopt;
    digits.FindEnds();
    return digits;
  }

  bool negative() const { return negative_; }
  bool is_zero() const { return highest_ < lowest_; }
  /// The powers of the first and the last digit that are not zero.
  int64_t highest() const { return highest_; }
  int64_t lowest() const { return lowest_; }
  int64_t written_scale() const { return std::max<int64_t>(std::ssize(fraction_) - exponent_, 0); }

  int At(int64_t power) const {
    const int64_t after_point = exponent_ - power - 1;
    if (after_point >= std::ssize(fraction_) || -after_point > std::ssize(whole_)) return 0;
    return (after_point >= 0 ? fraction_[after_point] : whole_[whole_.size() + after_point]) - '0';
  }

 private:
  void FindEnds() {
    highest_ = exponent_ + std::ssize(whole_) - 1;
    lowest_ = exponent_ - std::ssize(fraction_);
    while (!is_zero() && At(highest_) == 0) --highest_;
    while (!is_zero() && At(lowest_) == 0) ++lowest_;
    if (is_zero()) {
      highest_ = -1;
      lowest_ = 0;
    }
  }

  std::string_view whole_;
  std::string_view fraction_;
  int64_t exponent_ = 0;
  int64_t highest_ = 0;
  int64_t lowest_ = 0;
  bool negative_ = false;
};

/// The server would refuse it too, but without saying which value.
bool Overflows(const Digits& digits, int32_t modifier) {
  if (modifier < kModifierOffset || digits.is_zero()) return false;
  const int32_t packed = modifier - kModifierOffset;
  const int scale = ((packed & 0x7FF) ^ 0x400) - 0x400;  // Eleven bits, with a sign.
  const int top = (packed >> 16) - scale - 1;
  if (digits.highest() != top) return digits.highest() > top;
  for (int power = top; power >= -scale; --power) {
    if (digits.At(power) != 9) return false;
  }
  return digits.At(-scale - 1) >= 5;
}

void AppendHeader(int64_t groups, int64_t weight, uint16_t sign, int64_t scale, ByteBuffer& out) {
  for (const int64_t field : {groups, weight, int64_t{sign}, scale}) {
    AppendBigEndian(static_cast<uint16_t>(field), out);
  }
}

Misfit AppendNonFinite(std::string_view text, int32_t modifier, ByteBuffer& out) {
  uint16_t sign = kNan;
  if (!IsWord(text, "nan")) {
    sign = TakeSign(text) ? kNegativeInfinity : kPositiveInfinity;
    if (!IsWord(text, "infinity") && !IsWord(text, "inf")) return kNotANumber;
    if (modifier >= kModifierOffset) return kOutOfRange;
  }
  AppendHeader(0, 0, sign, 0, out);
  return kFits;
}

}  // namespace

Misfit AppendNumeric(std::string_view text, int32_t modifier, ByteBuffer& out) {
  const std::optional<Digits> digits = Digits::Parse(text);
  if (!digits) return AppendNonFinite(text, modifier, out);
  if (digits->highest() >= kMaxWholeDigits || digits->written_scale() > kMaxShownDigits ||
      Overflows(*digits, modifier)) {
    return kOutOfRange;
  }
  // A shift rounds down, where a division would round negative powers up.
  const int64_t first = digits->highest() >> 2;
  const int64_t last = digits->lowest() >> 2;
  AppendHeader(first - last + 1, first, digits->negative() ? kNegative : kPositive,
               digits->written_scale(), out);
  for (int64_t group = first; group >= last; --group) {
    int value = 0;
    for (int i = 3; i >= 0; --i) value = value * 10 + digits->At(group * 4 + i);
    AppendBigEndian(static_cast<uint16_t>(value), out);
  }
  return kFits;
}

Misfit ReadWholeNumber(std::string_view text, int64_t& value) {
  const std::optional<Digits> digits = Digits::Parse(text);
  if (!digits) return kNotANumber;
  if (digits->lowest() < 0) return kHasFraction;
  if (digits->highest() > std::numeric_limits<int64_t>::digits10) return kOutOfRange;
  Int128 wide = 0;
  for (int64_t power = digits->highest(); power >= 0; --power) wide = wide * 10 + digits->At(power);
  if (digits->negative()) wide = -wide;
  value = static_cast<int64_t>(wide);
  return value == wide ? kFits : kOutOfRange;
}

}  // namespace sakia::postgres
