#include "postgres/table/catalog.h"

#include <map>

#include "postgres/client/connection.h"
#include "postgres/client/sql.h"
#include "sakia/error.h"

namespace sakia::postgres {
namespace {

// These read the catalog's tables, and not `to_regclass` and its kin, whose cache can be stale
// after a wait for an advisory lock.
constexpr auto kTableSql = R"(
  SELECT c.oid, c.relkind <> 'v' AND NOT row_security_active(c.oid)
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE n.nspname = $1 AND c.relname = $2 AND c.relkind IN ('r', 'p', 'f', 'v'))";

constexpr auto kColumnsSql = R"(
  SELECT attname, format_type(atttypid, atttypmod), atttypid, atttypmod, attgenerated <> '',
         attnotnull AND NOT atthasdef AND attidentity = '' AND typdefault IS NULL
           AND relkind = 'r'
           AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = $1 AND NOT tgisinternal)
  FROM pg_attribute JOIN pg_type t ON t.oid = atttypid JOIN pg_class c ON c.oid = attrelid
  WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped ORDER BY attnum)";

/// The columns' types, and all that lie beneath their domains and arrays.
constexpr auto kTypesSql = R"(
  WITH RECURSIVE used(id) AS (
    SELECT atttypid FROM pg_attribute WHERE attrelid = $1 AND attnum > 0
    UNION
    SELECT CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END
    FROM used JOIN pg_type ON oid = id)
  SELECT id, format_type(id, -1), (SELECT proname FROM pg_proc WHERE oid = typreceive),
         typbasetype, typtypmod, typelem
  FROM used JOIN pg_type ON oid = id)";

struct TypeRow {
  std::string name;
  std::string receiver;
  int64_t base = 0;
  int64_t base_modifier = -1;
  int64_t element = 0;
};
using Types = std::map<int64_t, TypeRow>;

/// A type's binary form is set by the function that reads it.
Family FamilyOf(std::string_view receiver) {
  static const std::map<std::string_view, Family> kFamilies = {
      {"boolrecv", Family::kBoolean},
      {"int2recv", Family::kSmallint},
      {"int4recv", Family::kInteger},
      {"int8recv", Family::kBigint},
      {"float4recv", Family::kReal},
      {"float8recv", Family::kDouble},
      {"numeric_recv", Family::kNumeric},
      {"textrecv", Family::kText},
      {"varcharrecv", Family::kText},
      {"bpcharrecv", Family::kText},
      {"namerecv", Family::kText},
      {"charrecv", Family::kText},
      {"citextrecv", Family::kText},
      {"enum_recv", Family::kText},
      {"bytearecv", Family::kBytea},
      {"uuid_recv", Family::kUuid},
      {"json_recv", Family::kJson},
      {"jsonb_recv", Family::kJsonb},
      {"date_recv", Family::kDate},
      {"time_recv", Family::kTime},
      {"timestamp_recv", Family::kTimestamp},
      {"timestamptz_recv", Family::kTimestamp},
      {"interval_recv", Family::kInterval},
      {"array_recv", Family::kArray},
  };
  const auto found = kFamilies.find(receiver);
  return found == kFamilies.end() ? Family::kOther : found->second;
}

ColumnType Resolve(const Types& types, int64_t oid, int64_t modifier) {
  const auto found = types.find(oid);
  // Only if the column was altered between our two queries.
  if (found == types.end()) return {.family = Family::kOther};
  const TypeRow& row = found->second;
  if (row.base != 0) return Resolve(types, row.base, row.base_modifier);
  ColumnType type{FamilyOf(row.receiver), static_cast<int32_t>(modifier), row.name};
  if (type.family == Family::kArray) {
    type.element = std::make_shared<ColumnType>(Resolve(types, row.element, modifier));
    type.element_oid = static_cast<uint32_t>(row.element);
  }
  return type;
}

arrow::Result<Rows> FindTable(Connection& connection, const TableName& name) {
  if (name.schema.size() > kMaxNameBytes || name.name.size() > kMaxNameBytes) {
    return Error(ErrorKind::kConfig, "the name ", name.ToString(),
                 " has a part that is longer than PostgreSQL's ", kMaxNameBytes, " bytes");
  }
  return connection.Query(kTableSql, {name.schema, name.name});
}

arrow::Result<bool> SchemaExists(Connection& connection, const std::string& schema) {
  ARROW_ASSIGN_OR_RAISE(const Rows rows,
                        connection.Query("SELECT FROM pg_namespace WHERE nspname = $1", {schema}));
  return !rows.empty();
}

arrow::Status Lock(Connection& connection, const std::string& name) {
  return connection.Execute("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))",
                            {"sakia " + name});
}

}  // namespace

arrow::Result<bool> TableExists(Connection& connection, const TableName& name) {
  ARROW_ASSIGN_OR_RAISE(const Rows found, FindTable(connection, name));
  return !found.empty();
}

arrow::Result<std::optional<Table>> ReadTable(Connection& connection, const TableName& name) {
  ARROW_ASSIGN_OR_RAISE(const Rows found, FindTable(connection, name));
  if (found.empty()) return std::nullopt;
  ARROW_ASSIGN_OR_RAISE(const Rows columns, connection.Query(kColumnsSql, {found.Text(0, 0)}));
  ARROW_ASSIGN_OR_RAISE(const Rows used, connection.Query(kTypesSql, {found.Text(0, 0)}));
  Types types;
  for (int i = 0; i < used.size(); ++i) {
    types[used.Integer(i, 0)] = {used.Text(i, 1), used.Text(i, 2), used.Integer(i, 3),
                                 used.Integer(i, 4), used.Integer(i, 5)};
  }
  Table table{{}, found.Flag(0, 1)};
  for (int i = 0; i < columns.size(); ++i) {
    table.columns.push_back({columns.Text(i, 0), columns.Text(i, 1),
                             Resolve(types, columns.Integer(i, 2), columns.Integer(i, 3)),
                             columns.Flag(i, 4), columns.Flag(i, 5)});
  }
  return table;
}

arrow::Status HoldColumns(Connection& connection, const TableName& name) {
  ARROW_ASSIGN_OR_RAISE(const bool exists, TableExists(connection, name));
  if (!exists) return arrow::Status::OK();
  // Parsing takes a writer's lock. LOCK TABLE refuses foreign tables and rights on columns alone.
  return connection.Parse("INSERT INTO " + Quote(name) + " DEFAULT VALUES");
}

arrow::Status LockTableName(Connection& connection, const TableName& name) {
  // The schema's lock comes first, or two runs that each make several tables in it could deadlock.
  ARROW_ASSIGN_OR_RAISE(const bool has_schema, SchemaExists(connection, name.schema));
  if (!has_schema) ARROW_RETURN_NOT_OK(Lock(connection, Quote(name.schema)));
  return Lock(connection, Quote(name));
}

arrow::Status CreateSchemaIfMissing(Connection& connection, const std::string& schema) {
  // `IF NOT EXISTS` would ask for the right to create schemas even where this one exists.
  ARROW_ASSIGN_OR_RAISE(const bool exists, SchemaExists(connection, schema));
  return exists ? arrow::Status::OK() : connection.Execute("CREATE SCHEMA " + Quote(schema));
}

}  // namespace sakia::postgres
