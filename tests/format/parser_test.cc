#include "format/json/parser.h"

#include <format>
#include <random>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "format/json/key_index.h"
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

TEST(JsonParser, FindsARepeatedKeyAmongAnyNumberAndAtAnyDepth) {
  JsonParser parser;
  for (const int keys : {1, 2, 30, 5000}) {
    for (const std::string stem : {"k", "fifteen_bytes_", "a_name_of_more_than_sixteen_bytes_"}) {
      std::string members;
      for (int i = 0; i < keys; ++i) members += std::format(R"("{0}{1}":{{"{0}0":1}},)", stem, i);
      ASSERT_OK_AND_ASSIGN(const JsonValue* list,
                           parser.Parse(std::format(R"([{{{}"{}0":7}}])", members, stem)));
      const JsonValue& object = *list->begin();
      EXPECT_EQ(object.size, keys);
      EXPECT_EQ(object.Find(stem + "0")->raw(), "7");
    }
  }
}

TEST(JsonParser, TellsApartKeysThatDifferInOneByteOrInLength) {
  std::vector<std::string> names;
  for (size_t length = 0; length < 40; ++length) {
    names.emplace_back(length, '\0');
    for (size_t at = 0; at < length; ++at) names.emplace_back(length, '\0')[at] = 'x';
  }
  nlohmann::json numbers;
  for (size_t i = 0; i < names.size(); ++i) numbers[names[i]] = i;
  JsonParser parser;
  ASSERT_OK_AND_ASSIGN(const JsonValue* object, parser.Parse(numbers.dump()));
  KeyIndex index;
  for (const std::string& name : names) index.Add(JsonKey::Of(name));
  ASSERT_EQ(object->size, names.size());
  for (const JsonValue& member : *object) EXPECT_EQ(index.Find(member.key()), member.units);
}

TEST(JsonParser, NamesTheByteWhereTheTextGoesWrong) {
  JsonParser parser;
  for (const auto& [text, words] : {std::pair{R"({"a":1 "b":2})", "byte 8: a comma"},
                                    {R"({"a":tru})", "byte 6: a value is missing"},
                                    {R"({"a":[1,2)", "cut short"},
                                    {"{}\r{}", "carriage return"},
                                    {R"({"\ud800":1,"\\ud800":2})", "half a surrogate pair"},
                                    {R"({"a":1} {})", "byte 9: text follows"}}) {
    EXPECT_THAT(parser.Parse(text), test::FailsWith(ErrorKind::kOther, words));
  }
}

/// The error, or the spelling and all decoded text.
std::string Outcome(const arrow::Result<const JsonValue*>& parsed) {
  if (!parsed.ok()) return parsed.status().message();
  std::string seen = CompactJson(**parsed);
  for (const JsonValue& value : std::span(*parsed, (*parsed)->span)) {
    if (value.is(JsonKind::kString))
      seen.append(value.text()).append(value.lone_surrogate ? "!" : "|");
    if (!value.is(JsonKind::kObject)) continue;
    for (const JsonValue& member : value) seen.append(member.key().name);
  }
  return seen;
}

TEST(JsonParser, ALineAmongOthersIsReadAsIfAlone) {
  const std::vector<std::string> usual = {R"({"a":"x\ny","b":[1,{"a":null}]})", " [2] \r",
                                          R"(["\t","plain","\ud800",{"\n":"\""}])",
                                          R"({"\u00e9":1.5})"};
  const std::vector<std::string> odd = {"",
                                        " ",
                                        "{",
                                        "}",
                                        "[1,",
                                        "2]",
                                        "5",
                                        "[1] [2]",
                                        R"({"a":"x)",
                                        R"(y"})",
                                        R"(["\)",
                                        "\\",
                                        R"({"a":1,"a":2})",
                                        "\xEF\xBB\xBF{}",
                                        "[\"\xFF\"]",
                                        "[\"" + std::string(20'000, 'x') + "\"]"};
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): the same cases every time
  JsonParser together;
  JsonParser alone;
  for (int i = 0; i < 2000; ++i) {
    std::string text;
    for (int count = i % 100 == 0 ? 2000 : 6; count > 0; --count) {
      const auto& kind = random() % (count > 6 ? 1000 : 2) == 0 ? odd : usual;
      text += kind[random() % kind.size()] + "\n";
    }
    text.append(JsonParser::kPaddingBytes, ' ');
    std::string_view lines(text.data(), text.size() - JsonParser::kPaddingBytes);
    together.StartLines(lines);
    while (!lines.empty()) {
      const std::string_view line = lines.substr(0, lines.find('\n'));
      lines.remove_prefix(line.size() + 1);
      if (lines.size() < 100 && random() % 10 == 0) continue;
      ASSERT_EQ(Outcome(together.ParseLine(line)), Outcome(alone.Parse(line))) << line;
    }
  }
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
