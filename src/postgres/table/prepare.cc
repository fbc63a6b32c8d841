#include "postgres/table/prepare.h"

#include <format>

#include <arrow/type_traits.h>

#include "postgres/client/connection.h"
#include "postgres/client/sql.h"
#include "postgres/table/names.h"

namespace sakia::postgres {
namespace {

using values::Kind;
using values::Source;

std::string_view TypeToCreate(const Source& source) {
  switch (source.kind()) {
    case Kind::kNull:
    case Kind::kString:
      return "text";
    case Kind::kBoolean:
      return "boolean";
    case Kind::kInteger: {
      const int bits = source.storage().bit_width() +
                       static_cast<int>(arrow::is_unsigned_integer(source.storage().id()));
      if (bits <= 16) return "smallint";
      return bits <= 32 ? "integer" : "bigint";
    }
    case Kind::kDecimal:
      return "numeric";
    case Kind::kFloat:
      return "real";
    case Kind::kDouble:
      return "double precision";
    case Kind::kBinary:
      return "bytea";
    case Kind::kUuid:
      return "uuid";
    case Kind::kDate:
      return "date";
    case Kind::kTime:
      return "time";
    case Kind::kTimeWithZone:
      return "timetz";
    case Kind::kTimestamp:
      return source.has_zone() ? "timestamptz" : "timestamp";
    case Kind::kInterval:
      return "interval";
    default:
      return "jsonb";
  }
}

std::string Definition(const Source& source) {
  return std::format("{} {}", Quote(source.name()), TypeToCreate(source));
}

/// How the rows' columns and the table's line up.
struct Match {
  Table matched;
  std::vector<const Source*> missing;
  std::vector<TableColumn> unused;
};

arrow::Result<std::optional<Match>> MatchTable(Connection& connection, const Input& input,
                                               const TableName& name) {
  ARROW_ASSIGN_OR_RAISE(const std::optional<Table> table, ReadTable(connection, name));
  if (!table) return std::nullopt;
  NameIndex names;
  for (const TableColumn& column : table->columns) names.Add(column.name);
  Match match{{{}, table->takes_copy}, {}, {}};
  std::vector<bool> used(table->columns.size());
  for (const InputColumn& column : input.columns) {
    ARROW_ASSIGN_OR_RAISE(const std::optional<size_t> index, names.Find(column.source.name()));
    if (index) {
      used[*index] = true;
      match.matched.columns.push_back(table->columns[*index]);
    } else {
      match.missing.push_back(&column.source);
    }
  }
  for (size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) match.unused.push_back(table->columns[i]);
  }
  return match;
}

enum class Change : uint8_t { kNone, kCreate, kRecreate, kAddColumns };

Change ChangeFor(const std::optional<Match>& match, const LoadOptions& options) {
  if (!match) return options.create ? Change::kCreate : Change::kNone;
  if (options.mode == WriteMode::kOverwrite && options.recreate_if_columns_differ &&
      !(match->missing.empty() && match->unused.empty())) {
    return Change::kRecreate;
  }
  return options.add_columns && !match->missing.empty() ? Change::kAddColumns : Change::kNone;
}

arrow::Status CreateTable(Connection& connection, const Input& input, const TableName& name) {
  std::vector<std::string> parts;
  std::vector<std::string> keys;
  parts.reserve(input.columns.size() + 1);
  keys.reserve(input.keys.size());
  for (const InputColumn& column : input.columns) parts.push_back(Definition(column.source));
  for (const size_t key : input.keys) keys.push_back(Quote(input.columns[key].source.name()));
  if (!keys.empty()) parts.push_back(std::format("PRIMARY KEY ({})", Join(keys)));
  ARROW_RETURN_NOT_OK(CreateSchemaIfMissing(connection, name.schema));
  return connection.Execute(std::format("CREATE TABLE {} ({})", Quote(name), Join(parts)));
}

arrow::Status AddColumns(Connection& connection, const Match& match, const TableName& name) {
  std::vector<std::string> parts;
  parts.reserve(match.missing.size());
  for (const Source* source : match.missing) parts.push_back("ADD COLUMN " + Definition(*source));
  return connection.Execute(std::format("ALTER TABLE {} {}", Quote(name), Join(parts)));
}

arrow::Status CheckMatch(const Match& match) {
  if (!match.missing.empty()) {
    return arrow::Status::Invalid("it has no column ", Quote(match.missing.front()->name()),
                                  "; add it, set addColumns, or leave it out in the query");
  }
  for (const TableColumn& column : match.matched.columns) {
    if (!column.is_generated) continue;
    return arrow::Status::Invalid("column ", Quote(column.name),
                                  " is generated; leave it out in the query");
  }
  for (const TableColumn& column : match.unused) {
    if (!column.is_required) continue;
    return arrow::Status::Invalid("column ", Quote(column.name),
                                  " is NOT NULL and has no default, but the rows lack it");
  }
  return arrow::Status::OK();
}

/// Creates or alters the table if `options` ask for it, and says what it did.
arrow::Result<Change> ApplyChange(Connection& connection, const Input& input,
                                  const LoadOptions& options) {
  const TableName& name = options.table;
  // Two overwrites side by side would each keep the other's rows.
  if (options.mode != WriteMode::kOverwrite) {
    if (!options.create && !options.add_columns) return Change::kNone;
    ARROW_ASSIGN_OR_RAISE(const auto unlocked, MatchTable(connection, input, name));
    if (ChangeFor(unlocked, options) == Change::kNone) return Change::kNone;
  }
  ARROW_RETURN_NOT_OK(LockTableName(connection, name));
  ARROW_ASSIGN_OR_RAISE(const std::optional<Match> match, MatchTable(connection, input, name));
  const Change change = ChangeFor(match, options);
  if (change == Change::kRecreate) {
    ARROW_RETURN_NOT_OK(connection.Execute("DROP TABLE " + Quote(name)));
  }
  if (match && change == Change::kAddColumns) {
    ARROW_RETURN_NOT_OK(AddColumns(connection, *match, name));
  } else if (change != Change::kNone) {
    ARROW_RETURN_NOT_OK(CreateTable(connection, input, name));
  }
  return change;
}

}  // namespace

arrow::Result<Table> PrepareTable(Connection& connection, const Input& input,
                                  const LoadOptions& options) {
  const TableName& name = options.table;
  ARROW_ASSIGN_OR_RAISE(const Change change, ApplyChange(connection, input, options));
  ARROW_RETURN_NOT_OK(HoldColumns(connection, name));
  ARROW_ASSIGN_OR_RAISE(std::optional<Match> match, MatchTable(connection, input, name));
  if (!match) return arrow::Status::Invalid("it does not exist; create it, or set create");
  ARROW_RETURN_NOT_OK(CheckMatch(*match));
  match->matched.is_new = change == Change::kCreate || change == Change::kRecreate;
  if (options.mode == WriteMode::kOverwrite) {
    // Not TRUNCATE, which makes readers wait and shows an empty table to older snapshots.
    ARROW_RETURN_NOT_OK(connection.Execute("DELETE FROM " + Quote(name)));
  }
  return std::move(match->matched);
}

}  // namespace sakia::postgres
