#include "postgres/ledger/table.h"

#include <format>

#include "postgres/client/connection.h"
#include "postgres/client/sql.h"
#include "postgres/table/catalog.h"

namespace sakia::postgres {
namespace {

/// The version ends the name of a constraint, which unlike a comment is in every dump.
constexpr std::string_view kFormatPrefix = "sakia_ledger_format_";
constexpr std::string_view kFormat = "1";
constexpr std::string_view kInsufficientPrivilege = "42501";

/// The key keeps every version of an object, so that a run with an older listing cannot make a
/// loaded version look new. Its order lets one range hold all pipelines' entries for a prefix.
std::string Definition(const TableName& table) {
  return std::format(R"(CREATE TABLE {} (
  target_schema text COLLATE "C",
  target_table text COLLATE "C",
  url text COLLATE "C",
  pipeline text COLLATE "C",
  size bigint,
  version text COLLATE "C",
  state text NOT NULL,
  recorded_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (target_schema, target_table, url, pipeline, size, version),
  CONSTRAINT {}{} CHECK (state IN ('loaded', 'marked', 'adopted', 'reset'))
))",
                     Quote(table), kFormatPrefix, kFormat);
}

std::string AdministratorSql(const TableName& table, std::string_view role) {
  return std::format(
      "CREATE SCHEMA IF NOT EXISTS {0};\n{1};\nGRANT USAGE ON SCHEMA {0} TO {3};\n"
      "GRANT SELECT, INSERT, UPDATE, DELETE ON {2} TO {3};",
      Quote(table.schema), Definition(table), Quote(table), Quote(role));
}

}  // namespace

arrow::Result<bool> LedgerExists(Connection& connection, const TableName& table) {
  ARROW_ASSIGN_OR_RAISE(const bool exists, TableExists(connection, table));
  if (!exists) return false;
  ARROW_ASSIGN_OR_RAISE(const Rows marks,
                        connection.Query(R"(
    SELECT conname FROM pg_constraint
    JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE nspname = $1 AND relname = $2 AND starts_with(conname, $3))",
                                         {table.schema, table.name, std::string(kFormatPrefix)}));
  if (marks.empty()) {
    return arrow::Status::Invalid("this table is not a ledger; name another in checkpoint.table");
  }
  const std::string_view format = marks.View(0, 0).substr(kFormatPrefix.size());
  if (format == kFormat) return true;
  return arrow::Status::Invalid("it has format ", format, ", and this Sakia knows only format ",
                                kFormat, "; use a newer Sakia");
}

arrow::Status CreateLedger(Connection& connection, const TableName& table) {
  ARROW_RETURN_NOT_OK(LockTableName(connection, table));
  ARROW_ASSIGN_OR_RAISE(const bool exists, LedgerExists(connection, table));
  if (exists) return arrow::Status::OK();
  ARROW_ASSIGN_OR_RAISE(const Rows role, connection.Query("SELECT current_user"));
  arrow::Status status = CreateSchemaIfMissing(connection, table.schema);
  if (status.ok()) status = connection.Execute(Definition(table));
  if (connection.diagnosis().sqlstate != kInsufficientPrivilege) return status;
  return status.WithMessage("cannot create it (", status.message(),
                            "); ask an administrator to run:\n",
                            AdministratorSql(table, role.View(0, 0)));
}

}  // namespace sakia::postgres
