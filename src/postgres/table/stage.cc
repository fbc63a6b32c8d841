#include "postgres/table/stage.h"

#include <atomic>
#include <format>

#include "postgres/client/connection.h"
#include "postgres/client/sql.h"
#include "sakia/error.h"

namespace sakia::postgres {
namespace {

constexpr std::string_view kNoIndexForConflict = "42P10";

TableName NextName() {
  static std::atomic<int64_t> count = 0;
  return {"pg_temp", std::format("sakia_stage_{}", ++count)};
}

}  // namespace

Stage::Stage(Connection& connection, const LoadOptions& options, const Input& input,
             const std::vector<Field>& fields)
    : connection_(connection),
      options_(options),
      input_(input),
      fields_(fields),
      table_(NextName()) {}

std::string Stage::ColumnName(size_t field) { return std::format("c{}", field); }

arrow::Status Stage::Create() {
  std::vector<std::string> columns;
  for (size_t i = 0; i < fields_.size(); ++i) {
    const Field& field = fields_[i];
    if (field.needs_cast) {
      // A domain that tries the cast makes a bad value fail in COPY, which names row and column.
      domains_.push_back(Quote({table_.schema, table_.name + ColumnName(i)}));
      ARROW_RETURN_NOT_OK(connection_.Execute(
          std::format("CREATE DOMAIN {} AS {} CHECK (num_nulls(CAST(VALUE AS {})) >= 0)",
                      domains_.back(), field.encoder.type.name, field.column.type.name)));
    }
    columns.push_back(ColumnName(i) + " " +
                      (field.needs_cast ? domains_.back() : field.column.declared_type));
  }
  if (is_upsert()) {
    columns.emplace_back("place bigint GENERATED ALWAYS AS IDENTITY (MINVALUE 0 CACHE 10000)");
  }
  ARROW_RETURN_NOT_OK(
      connection_.Execute(std::format("CREATE TABLE {} ({})", Quote(table_), Join(columns))));

  arrow::Status planned = connection_.Execute("EXPLAIN " + MergeSql());
  if (connection_.diagnosis().sqlstate != kNoIndexForConflict) return planned;
  return arrow::Status::Invalid(
      "an upsert needs a unique index on exactly its keys: ", "CREATE UNIQUE INDEX ON ",
      Quote(options_.table), " (", KeyNames(), ")");
}

arrow::Result<int64_t> Stage::Merge(std::optional<int64_t>& failed_row) {
  if (is_upsert() && options_.arrival == Arrival::kLost && !input_.order_by) {
    ARROW_RETURN_NOT_OK(CheckKeysAreDistinct(failed_row));
  }
  ARROW_ASSIGN_OR_RAISE(const Rows merged, connection_.Query(MergeSql()));
  ARROW_RETURN_NOT_OK(connection_.Execute("DROP TABLE " + Quote(table_)));
  if (!domains_.empty()) ARROW_RETURN_NOT_OK(connection_.Execute("DROP DOMAIN " + Join(domains_)));
  return merged.affected();
}

std::string Stage::Value(size_t field) const {
  if (!fields_[field].needs_cast) return "stage." + ColumnName(field);
  // Without the column's length: a cast to that would cut, where the assignment fails.
  return std::format("CAST(stage.{} AS {})", ColumnName(field), fields_[field].column.type.name);
}

std::string Stage::KeyValues() const {
  std::vector<std::string> values;
  values.reserve(input_.keys.size());
  for (const size_t key : input_.keys) values.push_back(Value(key));
  return Join(values);
}

std::string Stage::KeyNames() const {
  std::vector<std::string> names;
  names.reserve(input_.keys.size());
  for (const size_t key : input_.keys) names.push_back(Quote(fields_[key].column.name));
  return Join(names);
}

std::string Stage::MergeSql() const {
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (size_t i = 0; i < input_.columns.size(); ++i) {
    names.push_back(Quote(fields_[i].column.name));
    values.push_back(Value(i));
  }
  const std::string insert = std::format("INSERT INTO {} AS target ({}) OVERRIDING SYSTEM VALUE",
                                         Quote(options_.table), Join(names));
  const std::string rows = std::format("{} FROM {} AS stage", Join(values), Quote(table_));
  if (!is_upsert()) return std::format("{} SELECT {}", insert, rows);

  // Going by key also makes racing upserts lock their rows in one order.
  std::vector<std::string> order = {KeyValues()};
  if (input_.order_by) order.push_back(Value(*input_.order_by) + " DESC NULLS LAST");
  order.emplace_back("stage.place DESC");
  return std::format("{} SELECT DISTINCT ON ({}) {} ORDER BY {} ON CONFLICT ({}) {}", insert,
                     KeyValues(), rows, Join(order), KeyNames(), ConflictAction());
}

std::string Stage::ConflictAction() const {
  std::vector<std::string> updates;
  for (size_t i = 0; i < input_.columns.size(); ++i) {
    if (input_.columns[i].is_key) continue;
    updates.push_back(std::format("{0} = excluded.{0}", Quote(fields_[i].column.name)));
  }
  if (updates.empty()) return "DO NOTHING";
  std::string action = "DO UPDATE SET " + Join(updates);
  if (input_.order_by) {
    action += std::format(" WHERE target.{0} IS NULL OR excluded.{0} >= target.{0}",
                          Quote(fields_[*input_.order_by].column.name));
  }
  return action;
}

arrow::Status Stage::CheckKeysAreDistinct(std::optional<int64_t>& failed_row) {
  ARROW_ASSIGN_OR_RAISE(
      const Rows repeated,
      connection_.Query(std::format("SELECT concat_ws(', ', {0}), max(place) FROM {1} AS stage "
                                    "GROUP BY {0} HAVING count(*) > 1 LIMIT 1",
                                    KeyValues(), Quote(table_))));
  if (repeated.empty()) return arrow::Status::OK();
  failed_row = repeated.Integer(0, 1);
  return Error(ErrorKind::kInvalidRecord, "several rows have the key (", KeyNames(), ") = (",
               repeated.View(0, 0), "), and the query loses their order of arrival; ",
               "set orderBy to the column whose greatest value should win");
}

}  // namespace sakia::postgres
