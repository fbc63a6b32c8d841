// How the rows of tables flow through a parse tree of `json_serialize_sql`. Only what is listed
// as working row by row counts as such.
#pragma once

#include <functional>
#include <set>
#include <string>

#include <nlohmann/json_fwd.hpp>

namespace sakia::sql {

struct RowFlow {
  std::set<std::string> tables;
  std::string needs_all_rows;
  bool reorders = false;
};

/// `is_aggregate` takes the node of a function call.
RowFlow TraceRows(const nlohmann::json& query_node,
                  const std::function<bool(const nlohmann::json&)>& is_aggregate);

/// The member of that name if it is a string, else empty.
std::string TextAt(const nlohmann::json& node, const char* member);
/// Whether the member is there, and neither null nor an empty list.
bool Has(const nlohmann::json& node, const char* member);

}  // namespace sakia::sql
