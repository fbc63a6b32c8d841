// The validator against the JSON Schema Test Suite, draft 7, which SAKIA_CORPUS has.
#include "singer/schema/validator.h"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include <arrow/util/io_util.h>

#include "support/status.h"

namespace sakia {
namespace {

struct Count {
  int checked = 0;
  int remote = 0;
};

void CheckGroup(const JsonDocument& schema, const JsonValue& tests, bool formats, Count& count) {
  const arrow::Result<Validator> validator = Validator::Make(schema, formats);
  if (!validator.ok()) {
    EXPECT_THAT(validator.status().message(), testing::HasSubstr("never fetched"));
    ++count.remote;
    return;
  }
  for (const JsonValue& test : tests) {
    EXPECT_EQ(!validator->Check(*test.Find("data")), test.Find("valid")->is_true()) << test.raw();
    ++count.checked;
  }
}

Count CheckFolder(const std::filesystem::path& folder, bool formats) {
  Count count;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() != ".json" || file.path().stem() == "refRemote") continue;
    std::ifstream input(file.path());
    const JsonDocument groups =
        ParseJsonDocument(std::string(std::istreambuf_iterator<char>(input), {})).ValueOrDie();
    for (const JsonValue& group : *groups) {
      SCOPED_TRACE(file.path().stem().string() + ": " +
                   std::string(group.Find("description")->text()));
      CheckGroup({groups, group.Find("schema")}, *group.Find("tests"), formats, count);
    }
  }
  return count;
}

TEST(Validator, PassesTheSuiteButForRemoteReferences) {
  const auto corpus = arrow::internal::GetEnvVar("SAKIA_CORPUS");
  if (!corpus.ok()) GTEST_SKIP() << "SAKIA_CORPUS is not set";
  const Count count = CheckFolder(*corpus + "/json-schema", /*formats=*/false);
  EXPECT_GT(count.checked, 850);
  EXPECT_EQ(count.remote, 2);  // Both refer to the meta-schema by its URL.
  EXPECT_GT(CheckFolder(*corpus + "/json-schema/optional/format", /*formats=*/true).checked, 100);
}

TEST(Validator, ChecksFormatsOnlyWhenAsked) {
  for (const auto& [format, good, bad] : {
           std::tuple("uuid", "2eb8aa08-AA98-11ea-b4aa-73b441d16380", "2eb8aa08"),
           {"email", "a.b@example.com", "a..b@example.com"},
           {"ipv4", "192.0.2.1", "192.0.2.256"},
           {"ipv6", "2001:db8::1", "2001:db8:::1"},
           {"regex", "a+", "(a"},
       }) {
    const JsonDocument schema =
        ParseJsonDocument(std::string(R"({"items":{"format":")") + format + "\"}}").ValueOrDie();
    const auto passes = [&](const std::string& text, bool formats) {
      return !Validator::Make(schema, formats)->Check(**ParseJsonDocument("[\"" + text + "\"]"));
    };
    EXPECT_TRUE(passes(good, true) && !passes(bad, true) && passes(bad, false)) << format;
  }
}

}  // namespace
}  // namespace sakia
