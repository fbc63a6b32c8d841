// What no pipeline can ask of this folder. The server is the one in `SAKIA_TEST_POSTGRES_DSN`.

#include <algorithm>
#include <format>
#include <numeric>

#include <arrow/array/array_base.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/io_util.h>

#include "postgres/client/connection.h"
#include "postgres/ledger.h"
#include "postgres/table_writer.h"
#include "support/status.h"

namespace sakia::postgres {
namespace {

using Type = std::shared_ptr<arrow::DataType>;

/// Each test runs in a transaction that rolls back.
class Postgres : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_OK_AND_ASSIGN(auto dsn, arrow::internal::GetEnvVar("SAKIA_TEST_POSTGRES_DSN"));
    ASSERT_OK_AND_ASSIGN(database_, Database::Connect({.dsn = std::move(dsn)}));
    ASSERT_OK(database_->Begin());
  }

  Database& database() { return *database_; }

  arrow::Result<std::unique_ptr<TableWriter>> Open(const std::string& table, const Type& type) {
    return TableWriter::Open(database(), *arrow::schema({arrow::field("v", type)}),
                             {.table = {"public", table}, .create = true});
  }

  /// The table's values with `|` between them.
  std::string Contents(const std::string& table) {
    const std::string sql = "SELECT string_agg(coalesce(v::text, 'NULL'), '|') FROM " + table;
    return database().connection().Query(sql).ValueOrDie().Text(0, 0);
  }

 private:
  std::unique_ptr<Database> database_;
};

std::shared_ptr<arrow::RecordBatch> Batch(const Type& type, const std::string& json) {
  const auto values = arrow::json::ArrayFromJSONString(type, json).ValueOrDie();
  return arrow::RecordBatch::Make(arrow::schema({arrow::field("v", type)}), values->length(),
                                  {values});
}

TEST_F(Postgres, ReadsSlicesOfEveryLayout) {
  struct Case {
    Type type;
    std::string json;  ///< The first value is sliced off.
    std::string stored;
  };
  const Type& number = arrow::int32();
  const std::vector<Case> cases = {
      {arrow::boolean(), "[true, false, null, true]", "false|NULL|true"},
      {arrow::decimal32(5, 2), R"(["1.00", "-0.05"])", "-0.05"},
      {arrow::decimal64(12, 0), R"(["100", "-1200"])", "-1200"},
      {arrow::utf8_view(), R"(["a", "b", "more than twelve bytes"])", "b|more than twelve bytes"},
      {arrow::dictionary(arrow::uint8(), arrow::utf8()), R"(["a", "b", null, "a"])", "b|NULL|a"},
      {arrow::date64(), "[0, -86400000]", "1969-12-31"},
      {arrow::day_time_interval(), "[[0, 0], [1, -500]]", "1 day -00:00:00.5"},
      {arrow::month_interval(), "[0, 13]", "1 year 1 mon"},
      {arrow::large_list(number), "[[1], [2, null], null]", "[2, null]|NULL"},
      {arrow::list_view(number), "[[1], [2, 3], []]", "[2, 3]|[]"},
      {arrow::fixed_size_list(number, 2), "[[1, 2], [3, 4]]", "[3, 4]"},
      {arrow::struct_({arrow::field("a", number)}), "[[1], [2], null]", R"({"a": 2}|NULL)"},
  };
  for (const auto& [type, json, stored] : cases) {
    SCOPED_TRACE(type->ToString());
    ASSERT_OK_AND_ASSIGN(const auto writer, Open("sliced", type));
    ASSERT_OK(writer->Write(*Batch(type, json)->Slice(1)));
    ASSERT_OK(writer->Finish());
    EXPECT_EQ(Contents("sliced"), stored);
    ASSERT_OK(database().connection().Execute("DROP TABLE sliced"));
  }
}

TEST_F(Postgres, RefusesToCommitRowsThatAreHeldBack) {
  ASSERT_OK_AND_ASSIGN(const auto writer, Open("unfinished", arrow::int32()));
  ASSERT_OK(writer->Write(*Batch(arrow::int32(), "[1]")));
  EXPECT_THAT(database().Commit(), test::FailsWith(ErrorKind::kOther, "not finished"));
}

TEST_F(Postgres, RefusesToCommitAfterAFailedStatement) {
  ASSERT_FALSE(database().connection().Execute("SELECT 1 / 0").ok());
  EXPECT_THAT(database().Commit(), test::FailsWith(ErrorKind::kOther, "aborted"));
}

TEST_F(Postgres, LedgerTakesMoreObjectsThanOneStatementHolds) {
  constexpr size_t kObjects = 45'000;
  constexpr size_t kLoaded = 25'000;
  std::vector<std::string> urls(kObjects);
  std::vector<ObjectId> objects(kObjects);
  for (size_t i = 0; i < kObjects; ++i) {
    urls[i] = std::format("s3://lake/{}.json", i);  // Not in the order of their bytes.
    objects[i] = {urls[i], 10, "etag"};
  }
  ASSERT_OK(database().connection().Execute("CREATE TABLE many ()"));
  Ledger ledger(database(), {"pipeline", {"public", "many"}, {"public", "ledger"}});
  ASSERT_OK(ledger.Create());
  ASSERT_OK(ledger.Claim(std::span(objects).first(kLoaded)));

  std::vector expected(kObjects, Standing::kUnknown);
  std::fill_n(expected.begin(), kLoaded, Standing::kDone);
  ASSERT_OK_AND_ASSIGN(const Survey survey, ledger.Check(objects));
  EXPECT_EQ(survey.standings, expected);

  std::vector<size_t> rest(kObjects - kLoaded);
  std::ranges::iota(rest, kLoaded);
  ASSERT_OK_AND_ASSIGN(const std::vector<size_t> claimed, ledger.Claim(objects));
  EXPECT_EQ(claimed, rest);
}

}  // namespace
}  // namespace sakia::postgres
