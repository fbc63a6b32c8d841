#include "sql/row_flow.h"

#include <map>
#include <utility>

#include <nlohmann/json.hpp>

#include "sql/session.h"

namespace sakia::sql {
namespace {

using Json = nlohmann::json;
/// The WITH clauses in sight.
using Scope = std::map<std::string, RowFlow>;

void Add(RowFlow& flow, RowFlow part) {
  flow.tables.merge(part.tables);
  if (flow.needs_all_rows.empty()) flow.needs_all_rows = std::move(part.needs_all_rows);
  flow.reorders |= part.reorders;
}

/// What reads no table is a constant, however it is computed.
void Require(RowFlow& flow, std::string reason) {
  if (!flow.tables.empty()) Add(flow, {.tables = {}, .needs_all_rows = std::move(reason)});
}

class Tracer {
 public:
  explicit Tracer(const std::function<bool(const Json&)>& is_aggregate)
      : is_aggregate_(is_aggregate) {}

  RowFlow Query(const Json& node, Scope scope) const {
    for (const Json& entry : node.at("cte_map").at("map")) {
      RowFlow flow = Query(entry.at("value").at("query").at("node"), scope);
      scope[FoldName(TextAt(entry, "key"))] = std::move(flow);
    }
    RowFlow flow = TextAt(node, "type") == "SELECT_NODE" ? Select(node, scope) : Union(node, scope);
    for (const Json& modifier : node.at("modifiers")) {
      const std::string type = TextAt(modifier, "type");
      if (type != "ORDER_MODIFIER") Require(flow, type.substr(0, type.find('_')));
      flow.reorders = true;
      Expressions(modifier, scope, flow);
    }
    return flow;
  }

 private:
  RowFlow Select(const Json& node, const Scope& scope) const {
    RowFlow flow = From(node.at("from_table"), scope);
    if (Has(node, "group_sets") || Has(node, "having") ||
        TextAt(node, "aggregate_handling") != "STANDARD_HANDLING") {
      Require(flow, "GROUP BY");
    }
    if (Has(node, "sample")) Require(flow, "USING SAMPLE");
    for (const char* clause :
         {"select_list", "where_clause", "group_expressions", "having", "qualify"}) {
      Expressions(node.at(clause), scope, flow);
    }
    return flow;
  }

  RowFlow Union(const Json& node, Scope scope) const {
    const bool recursive = Has(node, "cte_name");
    if (recursive) scope[FoldName(TextAt(node, "cte_name"))] = {};
    RowFlow flow = Query(node.at("left"), scope);
    Add(flow, Query(node.at("right"), scope));
    const std::string type = recursive ? "WITH RECURSIVE" : TextAt(node, "setop_type");
    if (!type.starts_with("UNION") || !node.value("setop_all", false)) Require(flow, type);
    flow.reorders = true;
    return flow;
  }

  RowFlow From(const Json& table, const Scope& scope) const {
    const std::string type = TextAt(table, "type");
    RowFlow flow;
    if (type == "BASE_TABLE") {
      const std::string name = FoldName(TextAt(table, "table_name"));
      const std::string schema = TextAt(table, "schema_name");
      if (schema.empty() && scope.contains(name)) {
        flow = scope.at(name);
      } else {
        flow.tables.insert(schema.empty() ? name : schema + "." + name);
      }
    } else if (type == "SUBQUERY") {
      flow = Query(table.at("subquery").at("node"), scope);
    } else if (type == "JOIN") {
      flow = Join(table, scope);
    } else if (type == "PIVOT") {
      flow = From(table.at("source"), scope);
      if (Has(table, "aggregates")) Require(flow, "PIVOT");
      flow.reorders = true;
    } else {
      Expressions(table, scope, flow);
    }
    if (Has(table, "sample")) Require(flow, "TABLESAMPLE");
    return flow;
  }

  /// A join works row by row if the other side is a constant that adds no rows of its own.
  RowFlow Join(const Json& join, const Scope& scope) const {
    RowFlow flow = From(join.at("left"), scope);
    RowFlow right = From(join.at("right"), scope);
    const std::string type = TextAt(join, "join_type");
    const std::string form = TextAt(join, "ref_type");
    const bool led_by_left =
        right.tables.empty() && (type == "LEFT" || type == "SEMI" || type == "ANTI");
    const bool one_sided = type == "INNER" && (right.tables.empty() || flow.tables.empty());
    const bool plain = form == "REGULAR" || form == "CROSS" || form == "NATURAL";
    Add(flow, std::move(right));
    if (!plain || (!led_by_left && !one_sided)) Require(flow, "a join");
    flow.reorders = true;
    Expressions(join.at("condition"), scope, flow);
    return flow;
  }

  void Expressions(const Json& tree, const Scope& scope, RowFlow& flow) const {
    if (!tree.is_structured()) return;
    if (Has(tree, "node")) {
      RowFlow subquery = Query(tree.at("node"), scope);
      Require(subquery, "a subquery");
      subquery.reorders = true;
      Add(flow, std::move(subquery));
      return;
    }
    const std::string kind = TextAt(tree, "class");
    if (kind == "WINDOW") Require(flow, "a window function");
    if (kind == "FUNCTION" && is_aggregate_(tree)) {
      Require(flow, "the aggregate " + TextAt(tree, "function_name"));
    }
    for (const Json& child : tree) Expressions(child, scope, flow);
  }

  const std::function<bool(const Json&)>& is_aggregate_;
};

}  // namespace

RowFlow TraceRows(const Json& query_node, const std::function<bool(const Json&)>& is_aggregate) {
  return Tracer(is_aggregate).Query(query_node, {});
}

std::string TextAt(const Json& node, const char* member) {
  const auto found = node.find(member);
  return found != node.end() && found->is_string() ? found->get<std::string>() : "";
}

bool Has(const Json& node, const char* member) {
  const auto found = node.find(member);
  return found != node.end() && !found->empty();
}

}  // namespace sakia::sql
