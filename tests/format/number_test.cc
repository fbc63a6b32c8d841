// The shortcuts for short numbers must agree with the arithmetic on digits.
#include "format/json/number.h"

#include <bit>
#include <cstdlib>
#include <random>
#include <string>

#include "format/json/document.h"
#include "support/status.h"

namespace sakia {
namespace {

std::string RandomNumber(std::mt19937& random) {
  const auto digits = [&](size_t count) {
    std::string text;
    while (text.size() < count) text += "0001234567899"[random() % 13];
    return text;
  };
  std::string number = random() % 3 == 0 ? "-" : "";
  number += random() % 5 == 0 ? "0" : std::to_string(1 + random() % 9) + digits(random() % 20);
  if (random() % 2 == 0) number += '.' + digits(1 + random() % 12);
  if (random() % 8 == 0) number += 'e' + std::to_string(static_cast<int>(random() % 41) - 20);
  return number;
}

void ExpectConversionsAgree(const JsonValue& number, int scale) {
  const Decimal exact(number.raw());
  EXPECT_EQ(ToInt64(number), exact.ToInt64());
  EXPECT_TRUE(ToScaled(number, scale) == exact.Scaled(scale));
  EXPECT_EQ(ToDouble(number).fit, ToDouble(number.raw()).fit);
  EXPECT_EQ(std::bit_cast<uint64_t>(ToDouble(number).value),
            std::bit_cast<uint64_t>(std::strtod(std::string(number.raw()).c_str(), nullptr)));
}

TEST(Number, ShortcutsAgreeWithTheDigits) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same cases every time
  for (int i = 0; i < 20'000 && !HasFailure(); ++i) {
    const std::string step = "0." + std::string(random() % 6, '0') + "115"[random() % 3];
    const std::string text =
        '[' + RandomNumber(random) + ',' + RandomNumber(random) + ',' + step + ']';
    SCOPED_TRACE(text);
    ASSERT_OK_AND_ASSIGN(const JsonDocument list, ParseJsonDocument(text));
    const JsonValue* items = list.get() + 1;
    const Decimal exact(items[0].raw());
    ExpectConversionsAgree(items[0], static_cast<int>(random() % 28));
    EXPECT_EQ(CompareNumbers(items[0], items[1]), exact.Compare(Decimal(items[1].raw())));
    EXPECT_EQ(IsMultipleOf(items[0], items[2]), exact.IsMultipleOf(Decimal(step)));
  }
}

}  // namespace
}  // namespace sakia
