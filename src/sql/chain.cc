#include "sql/chain.h"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <utility>

#include <arrow/type.h>
#include <arrow/util/string.h>

#include "base/worker_pool.h"
#include "sakia/error.h"

namespace sakia::sql {
namespace {

/// Each thread of a sort or a join holds memory that cannot be spilled.
constexpr int kMaxThreads = 4;

/// Makes `query`, reading the view `from`, the view `result` of a schema of its own.
arrow::Status DefineStage(Session& session, const Query& query, const std::string& schema,
                          const std::string& from) {
  ARROW_RETURN_NOT_OK(session.Execute(
      std::format("SET schema = 'main'; DROP SCHEMA IF EXISTS {0} CASCADE; CREATE SCHEMA {0};"
                  "SET schema = '{0}'",
                  schema)));
  for (const std::string& table : query.tables) {
    ARROW_RETURN_NOT_OK(
        session.Execute(std::format("CREATE VIEW {} AS FROM {}", QuoteName(table), from)));
  }
  // The text as written gives the user's own errors and column names.
  ARROW_ASSIGN_OR_RAISE(std::vector<std::string> names, session.ColumnNames(query.text));
  arrow::FieldVector fields;
  for (std::string& name : names) {
    fields.push_back(arrow::field(name, arrow::null()));
    name = QuoteName(name);
  }
  ARROW_RETURN_NOT_OK(CheckNames(fields));
  return session.Execute(std::format("CREATE VIEW sakia_result({}) AS {}",
                                     arrow::internal::JoinStrings(names, ", "), query.runnable));
}

/// Whether DuckDB's export to Arrow would change a value of this type, or hide it in a blob.
bool TravelsAsText(std::string_view type) {
  constexpr std::array kTypes = {"\"NULL\"", "BIGNUM",   "BIT",
                                 "ENUM(",    "GEOMETRY", "UNION(",
                                 "VARIANT",  "UHUGEINT", "TIME WITH TIME ZONE"};
  return !type.ends_with(']') &&
         std::ranges::any_of(kTypes, [&](const char* name) { return type.starts_with(name); });
}

arrow::Result<std::string> FinalQuery(Session& session, const std::string& view) {
  ARROW_ASSIGN_OR_RAISE(const std::vector<SqlColumn> columns, ColumnsOf(session, view));
  std::vector<std::string> items;
  items.reserve(columns.size());
  for (const auto& [name, type] : columns) {
    items.push_back(
        std::format("{0}{1} AS {0}", QuoteName(name), TravelsAsText(type) ? "::VARCHAR" : ""));
  }
  return std::format("SELECT {} FROM {}", arrow::internal::JoinStrings(items, ", "), view);
}

}  // namespace

arrow::Status AddDataFusionFunctions(Session& session) {
  return session.Execute(R"sql(
    CREATE MACRO nvl(value, fallback) AS coalesce(value, fallback);
    CREATE MACRO btrim(text) AS trim(text), (text, letters) AS trim(text, letters);
    CREATE MACRO regexp_like(text, pattern) AS regexp_matches(text, pattern),
                            (text, pattern, flags) AS
                                regexp_matches(text, '(?' || flags || ')' || pattern);
  )sql");
}

arrow::Status CheckNames(const arrow::FieldVector& fields) {
  std::map<std::string, std::string> seen;
  for (const auto& field : fields) {
    const auto [other, added] = seen.emplace(FoldName(field->name()), field->name());
    if (!added) {
      return arrow::Status::Invalid("the names \"", other->second, "\" and \"", field->name(),
                                    "\" clash, since SQL ignores their case");
    }
    if (field->name().contains('\0')) {
      return arrow::Status::Invalid("the name \"", field->name().c_str(), "...\" holds a NUL");
    }
    ARROW_RETURN_NOT_OK(InContext("in " + field->name(), CheckNames(field->type()->fields())));
  }
  return arrow::Status::OK();
}

arrow::Result<std::string> DefineChain(Session& session, std::span<const Query> queries,
                                       Table input, ResultForm form) {
  ARROW_RETURN_NOT_OK(CheckNames(input.schema->fields()));
  session.SetTable(std::move(input));
  std::string view = "sakia_scan()";
  bool streams = true;
  for (int stage = 0; const Query& query : queries) {
    const std::string schema = std::format("stage_{}", stage++);
    ARROW_RETURN_NOT_OK(InContext(query.name, DefineStage(session, query, schema, view)));
    view = schema + ".sakia_result";
    streams &= query.keeps_order;
  }
  ARROW_RETURN_NOT_OK(session.Execute(
      std::format("SET threads = {}; SET arrow_lossless_conversion = {}",
                  streams ? 1 : std::min(UsableCores(), kMaxThreads), form == ResultForm::kExact)));
  return FinalQuery(session, view);
}

}  // namespace sakia::sql
