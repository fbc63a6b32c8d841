#include "sql/query.h"

#include <algorithm>
#include <format>
#include <utility>

#include <nlohmann/json.hpp>

#include "base/guard.h"
#include "sakia/error.h"
#include "sql/row_flow.h"

namespace sakia::sql {
namespace {

using Json = nlohmann::json;

arrow::Result<std::string> Call(Session& session, std::string_view function,
                                std::string_view argument) {
  ARROW_ASSIGN_OR_RAISE(
      const Session::Texts rows,
      session.Fetch(std::format("SELECT {}({})::VARCHAR", function, QuoteText(argument))));
  return rows.at(0).at(0);
}

arrow::Result<Json> Parse(Session& session, const std::string& text) {
  ARROW_ASSIGN_OR_RAISE(const std::string serialised, Call(session, "json_serialize_sql", text));
  Json tree = Json::parse(serialised);
  if (TextAt(tree, "error_type") == "parser") return session.ColumnNames(text).status();
  if (!Has(tree, "statements") || tree["statements"].size() != 1) {
    return arrow::Status::Invalid("a query must be exactly one SELECT statement");
  }
  return tree;
}

/// Asks the binder about a call, in a place where no aggregate may stand. That takes a hundredth
/// of the time of reading `duckdb_functions()`, and sees through macros.
std::string Probe(Session& session, const Json& call) {
  std::string arguments;
  for (size_t i = 0; i < call.at("children").size(); ++i) arguments += i == 0 ? "NULL" : ", NULL";
  return session
      .ColumnNames(
          std::format("SELECT 1 WHERE {}({})", QuoteName(TextAt(call, "function_name")), arguments))
      .status()
      .message();
}

void NoteColumns(const Json& tree, const std::set<std::string>& tables, ColumnUse& use) {
  if (!tree.is_structured()) return;
  const std::string kind = TextAt(tree, "class");
  for (const char* list : {"column_names", "using_columns"}) {
    if (!Has(tree, list)) continue;
    for (const Json& name : tree[list]) use.examined.insert(FoldName(name.get<std::string>()));
  }
  // `x.lower()` is parsed as a function of the schema `x`.
  if (kind == "FUNCTION") {
    for (const char* part : {"catalog", "schema"})
      use.examined.insert(FoldName(TextAt(tree, part)));
  }
  const bool whole_row = kind == "COLUMN_REF" &&
                         tables.contains(FoldName(tree["column_names"].back().get<std::string>()));
  use.examines_all |= whole_row || kind == "STAR" || kind == "POSITIONAL_REFERENCE" ||
                      Has(tree, "column_name_alias") || TextAt(tree, "ref_type") == "NATURAL" ||
                      TextAt(tree, "type") == "PIVOT";
  for (const Json& child : tree) NoteColumns(child, tables, use);
}

/// Adds every name by which a whole row of a table can be meant.
void NoteTableNames(const Json& tree, std::set<std::string>& names) {
  if (!tree.is_structured()) return;
  if (TextAt(tree, "type") == "BASE_TABLE") {
    names.insert({FoldName(TextAt(tree, "table_name")), FoldName(TextAt(tree, "alias"))});
  }
  for (const Json& child : tree) NoteTableNames(child, names);
}

/// `plain` says that no clause orders, compares or counts whole rows.
ColumnUse FindColumnUse(Json node, bool plain) {
  std::set<std::string> tables;
  NoteTableNames(node, tables);
  ColumnUse use;
  if (plain && TextAt(node["from_table"], "type") == "BASE_TABLE") {
    for (Json& item : node["select_list"]) {
      const std::string kind = TextAt(item, "class");
      if (kind == "STAR" && !item.value("columns", false) && !Has(item, "rename_list")) {
        use.passes_all = true;
        item = Json(item["replace_list"]);
      } else if (kind == "COLUMN_REF" && item["column_names"].size() == 1) {
        const std::string name = FoldName(item["column_names"][0].get<std::string>());
        if (tables.contains(name)) continue;
        const std::string alias = FoldName(TextAt(item, "alias"));
        use.passed.emplace(name, alias.empty() ? name : alias);
        item = nullptr;
      }
    }
  }
  NoteColumns(node, tables, use);
  return use;
}

Json Cast(Json value, const char* type, bool or_null) {
  const std::string alias = std::exchange(value["alias"], "");
  return {{"class", "CAST"},
          {"type", "OPERATOR_CAST"},
          {"alias", alias},
          {"child", std::move(value)},
          {"cast_type", {{"id", type}, {"type_info", nullptr}}},
          {"try_cast", or_null}};
}

/// DuckDB's cast from text to TIMESTAMP drops the offset; the one to TIMESTAMPTZ does not. Says
/// whether there was such a cast.
bool RouteTimestampCasts(Json& tree) {
  if (!tree.is_structured()) return false;
  bool found = false;
  for (Json& child : tree) found |= RouteTimestampCasts(child);
  const std::string kind = TextAt(tree, "class");
  if (kind == "CONSTANT" && TextAt(tree["value"]["type"], "id") == "DOUBLE") {
    // Written out again, 1e3 would become the DECIMAL 1000.0.
    tree["value"]["type"]["id"] = "VARCHAR";
    tree["value"]["value"] = tree["value"]["value"].dump();
    tree = Cast(tree, "DOUBLE", false);
  }
  if (kind != "CAST") return found;
  const std::string type = TextAt(tree["cast_type"], "id");
  if (type != "TIMESTAMP" && type != "TIMESTAMP_MS" && type != "TIMESTAMP_S") return found;
  const bool or_null = tree.value("try_cast", false);
  tree["child"] =
      Cast(Cast(tree["child"], "TIMESTAMP WITH TIME ZONE", or_null), "TIMESTAMP", or_null);
  return true;
}

arrow::Status Fill(Session& session, Query& query) {
  ARROW_ASSIGN_OR_RAISE(Json tree, Parse(session, query.text));
  const Json& node = tree["statements"][0]["node"];
  arrow::Status functions;
  RowFlow flow = TraceRows(node, [&](const Json& call) {
    const std::string answer = Probe(session, call);
    if (answer.starts_with("Catalog Error")) {
      functions &= arrow::Status::Invalid("DuckDB has no function `", TextAt(call, "function_name"),
                                          "`, or it needs an extension");
    }
    return answer.contains("cannot contain aggregates");
  });
  ARROW_RETURN_NOT_OK(functions);
  query.tables = std::move(flow.tables);
  query.needs_all_rows = std::move(flow.needs_all_rows);
  query.keeps_order = query.needs_all_rows.empty() && !flow.reorders;
  query.columns = FindColumnUse(node, query.keeps_order);
  query.runnable = query.text;
  if (!RouteTimestampCasts(tree)) return arrow::Status::OK();
  return Call(session, "json_deserialize_sql", tree.dump()).Value(&query.runnable);
}

}  // namespace

bool ColumnUse::Reads(const std::string& column) const {
  return passes_all || examines_all || examined.contains(column) || passed.contains(column);
}

std::optional<std::string> ColumnUse::PassedAs(const std::string& column) const {
  if (examines_all || examined.contains(column)) return std::nullopt;
  if (passed.count(column) + (passes_all ? 1 : 0) != 1) return std::nullopt;
  if (passes_all) return column;
  const std::string& alias = passed.find(column)->second;
  return examined.contains(alias) || (alias != column && passed.contains(alias))
             ? std::nullopt
             : std::optional(alias);
}

arrow::Result<Query> Query::Analyse(Session& session, std::string name, std::string text) {
  Query query;
  query.name = std::move(name);
  query.text = std::move(text);
  ARROW_RETURN_NOT_OK(InContext(query.name, Guard([&] { return Fill(session, query); })));
  return query;
}

}  // namespace sakia::sql
