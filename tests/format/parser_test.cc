#include "format/json/parser.h"

#include <random>
#include <string>

#include <nlohmann/json.hpp>

#include "format/json/spelling.h"
#include "support/status.h"

namespace sakia {
namespace {

TEST(JsonParser, RefusesWhatOnDemandParsersLetThrough) {
  JsonParser parser;
  for (const char* text : {"[tru]", "[01]", "[1.]", "[-]", "[1e]", R"(["\q"])", "[1,,2 3]", "[1] x",
                           R"({"a":1,})", "[nul]", "[truex]", "[\"\xFF\"]"}) {
    EXPECT_FALSE(parser.Parse(text).ok()) << text;
  }
}

TEST(JsonParser, LastOfTwoEqualKeysWinsInThePlaceOfTheFirst) {
  JsonParser parser;
  ASSERT_OK_AND_ASSIGN(const JsonValue* value, parser.Parse(R"({"a":1,"b":2,"\u0061":3})"));
  EXPECT_EQ(CompactJson(*value), R"({"\u0061":3,"b":2})");
}

TEST(JsonParser, LimitsNesting) {
  const auto nested = [](size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  JsonParser parser;
  EXPECT_OK(parser.Parse(nested(512)));
  EXPECT_THAT(parser.Parse(nested(513)), test::FailsWith(ErrorKind::kOther, "512 levels"));
}

TEST(JsonParser, AgreesWithAnotherParserOnDamagedText) {
  const std::string whole =
      R"({"a": [1, -0.5e+3, true, null], "b\n": {"c": "x\u00e9\"", "d": false}})";
  const std::string letters = "{}[]\",:\\ 01e.-tn";
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed): the same cases every time
  JsonParser parser;
  for (int i = 0; i < 20'000; ++i) {
    std::string text = whole;
    text.replace(1 + random() % (text.size() - 1), random() % 3, random() % 2,
                 letters[random() % letters.size()]);
    const auto ours = parser.Parse(text);
    const auto theirs = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
    ASSERT_EQ(ours.ok(), !theirs.is_discarded()) << text;
    if (ours.ok()) {
      ASSERT_EQ(nlohmann::json::parse(CompactJson(**ours)), theirs) << text;
    }
  }
}

}  // namespace
}  // namespace sakia
