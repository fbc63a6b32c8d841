// What can be known of a query from its parse tree, before any row or column is.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include <arrow/result.h>

#include "sql/session.h"

namespace sakia::sql {

/// How a query uses the columns of what it reads. Names are folded; where in doubt, it uses more.
struct ColumnUse {
  bool Reads(const std::string& column) const;
  /// The column's name in the result, if the query only hands it on and never looks at a value.
  std::optional<std::string> PassedAs(const std::string& column) const;

  std::set<std::string> examined;
  std::multimap<std::string, std::string> passed;
  bool passes_all = false;
  bool examines_all = false;
};

struct Query {
  /// Refuses all but one SELECT, and a function that does not exist.
  static arrow::Result<Query> Analyse(Session& session, std::string name, std::string text);

  std::string name;  ///< For messages.
  std::string text;
  /// The same query, but that a cast to TIMESTAMP heeds the offset of a text and gives UTC.
  std::string runnable;

  std::set<std::string> tables;  ///< Those that it reads, folded.
  /// What makes the result depend on seeing all rows, such as `GROUP BY`; empty if nothing does.
  std::string needs_all_rows;
  /// Whether the rows come out in the order of those that they were made from.
  bool keeps_order = false;
  ColumnUse columns;
};

}  // namespace sakia::sql
