#include "postgres/existing_table.h"

#include "postgres/client/connection.h"
#include "postgres/client/sql.h"
#include "postgres/table/catalog.h"
#include "postgres/table/names.h"
#include "sakia/error.h"

namespace sakia::postgres {

arrow::Result<std::function<Keeps(std::string_view)>> ReadWhatColumnsKeep(Database& database,
                                                                          const TableName& table) {
  ARROW_ASSIGN_OR_RAISE(const std::optional<Table> found, ReadTable(database.connection(), table));
  const std::vector<TableColumn> columns = found.value_or(Table()).columns;
  NameIndex names;
  for (const TableColumn& column : columns) names.Add(column.name);
  return [names, columns](std::string_view name) {
    const std::optional<size_t> index = names.Find(name).ValueOr(std::nullopt);
    const Family family = index ? columns[*index].type.family : Family::kOther;
    if (family == Family::kJson || family == Family::kJsonb) return Keeps::kJson;
    return family == Family::kText ? Keeps::kText : Keeps::kValue;
  };
}

arrow::Status DeleteAllRows(Database& database, const TableName& table) {
  ARROW_RETURN_NOT_OK(LockTableName(database.connection(), table));
  return InContext("table " + table.ToString(),
                   database.connection().Execute("DELETE FROM " + Quote(table)));
}

}  // namespace sakia::postgres
