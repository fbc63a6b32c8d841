// A table in a DuckDB file.

#include <algorithm>
#include <format>
#include <utility>

#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/string.h>

#include "pipeline/sink/batches.h"
#include "pipeline/sink/duckdb_conversion.h"
#include "pipeline/sink/duckdb_file.h"
#include "pipeline/sink/read_ahead.h"
#include "sakia/error.h"

namespace sakia::pipeline {
namespace {

using sql::QuoteName;
using sql::SqlColumn;
using Columns = std::vector<SqlColumn>;

const SqlColumn* Find(const Columns& columns, std::string_view name) {
  const auto found = std::ranges::find_if(columns, [&](const SqlColumn& column) {
    return arrow::internal::AsciiEqualsCaseInsensitive(column.name, name);
  });
  return found == columns.end() ? nullptr : &*found;
}

/// `pattern` for each name, quoted, with `separator` between them.
std::string ForEach(const std::vector<std::string>& names, std::string_view pattern,
                    std::string_view separator = ", ") {
  std::vector<std::string> parts;
  for (const std::string& name : names) {
    const std::string quoted = QuoteName(name);
    parts.push_back(std::vformat(pattern, std::make_format_args(quoted)));
  }
  return arrow::internal::JoinStrings(parts, separator);
}

std::string Definition(const SqlColumn& column) {
  return QuoteName(column.name) + ' ' + (column.type == "\"NULL\"" ? "VARCHAR" : column.type);
}

class DuckDbTable final : public Sink {
 public:
  DuckDbTable(DuckDbFile& file, const Flow& flow, const SinkPlan& plan)
      : file_(file), plan_(plan), table_(std::get<DuckDbSink>(plan.place).target) {
    if (!flow.checkpoint) return;
    ledger_ = MakeDuckDbLedger(file, {flow.name, table_, LedgerTable(flow, table_)});
  }

  std::string target() const override { return sql::FoldName(table_.ToString()); }
  SinkTraits traits() const override { return {}; }
  Ledger* ledger() override { return ledger_.get(); }
  arrow::Status Empty() override { return file_.Execute("DELETE FROM " + file_.Quote(table_)); }

  arrow::Result<bool> Exists() override {
    ARROW_ASSIGN_OR_RAISE(const Columns columns, file_.ColumnsOf(table_));
    return !columns.empty();
  }

  arrow::Result<PurposeOf> Purposes() override {
    ARROW_ASSIGN_OR_RAISE(const Columns columns, file_.ColumnsOf(table_));
    return [columns](std::string_view name) {
      const SqlColumn* column = Find(columns, name);
      if (column && column->type == "JSON") return Purpose::kJson;
      return column && column->type == "VARCHAR" ? Purpose::kText : Purpose::kTyped;
    };
  }

  arrow::Status Write(const sql::Batches& rows, Delivery& delivery) override {
    ReadAhead ahead(rows);
    const sql::Batches batches = ahead.batches();
    arrow::Status upstream;
    const arrow::Status status = Load(MakeBatches(rows->schema(),
                                                  [&] {
                                                    auto batch = batches->Next();
                                                    upstream &= batch.status();
                                                    return batch;
                                                  }),
                                      delivery);
    ARROW_RETURN_NOT_OK(upstream);
    return InContext("table " + table_.ToString(), TakeFailedRow(status, delivery.failed_row));
  }

 private:
  bool upserts() const { return plan_.mode == SinkMode::kUpsert; }

  arrow::Status Load(const sql::Batches& rows, Delivery& delivery) {
    ARROW_RETURN_NOT_OK(sql::CheckNames(rows->schema()->fields()));
    ARROW_ASSIGN_OR_RAISE(sql::Session * session, file_.Session());
    session->SetTable(AsTable(NoRows(rows->schema())));
    ARROW_ASSIGN_OR_RAISE(const Columns input, sql::ColumnsOf(*session, "sakia_scan()"));
    ARROW_RETURN_NOT_OK(CheckKeys(input));
    ARROW_ASSIGN_OR_RAISE(const Columns table, Prepare(input));

    std::vector<std::string> names;
    std::vector<std::string> values;
    for (const SqlColumn& column : input) {
      names.push_back(column.name);
      values.push_back(Conversion(column, *Find(table, column.name)) + " AS " +
                       QuoteName(column.name));
    }
    const std::string converted = std::format(
        "SELECT {0}, {1} FROM (SELECT *, row_number() OVER () - 1 AS {1} FROM sakia_scan())",
        arrow::internal::JoinStrings(values, ", "), kRowColumn);
    if (upserts()) return Upsert(converted, names, rows, delivery);
    if (plan_.mode == SinkMode::kOverwrite) ARROW_RETURN_NOT_OK(Empty());
    return file_.Execute(std::format("INSERT INTO {0} ({1}) SELECT {1} FROM ({2})",
                                     file_.Quote(table_), ForEach(names, "{}"), converted),
                         rows);
  }

  arrow::Status CheckKeys(const Columns& input) const {
    std::vector<std::string> names = plan_.keys;
    if (!plan_.order_by.empty()) names.push_back(plan_.order_by);
    for (const std::string& name : names) {
      if (Find(input, name)) continue;
      return Error(ErrorKind::kConfig, "keys or orderBy names ", QuoteName(name),
                   ", but the rows have no such column");
    }
    return arrow::Status::OK();
  }

  /// Gives the table all of these columns, and returns its own.
  arrow::Result<Columns> Prepare(const Columns& input) {
    ARROW_ASSIGN_OR_RAISE(const Columns table, file_.ColumnsOf(table_));
    std::vector<std::string> missing;
    for (const SqlColumn& column : input) {
      if (Find(table, column.name)) continue;
      if (!table.empty() && !plan_.add_columns) {
        return arrow::Status::Invalid("it has no column ", QuoteName(column.name),
                                      "; add it, set addColumns, or leave it out in the query");
      }
      missing.push_back(Definition(column));
    }
    if (table.empty()) {
      ARROW_RETURN_NOT_OK(file_.CreateTable(table_, arrow::internal::JoinStrings(missing, ", ")));
      return file_.ColumnsOf(table_);
    }
    for (const std::string& column : missing) {
      ARROW_RETURN_NOT_OK(
          file_.Execute(std::format("ALTER TABLE {} ADD COLUMN {}", file_.Quote(table_), column)));
    }
    return missing.empty() ? table : file_.ColumnsOf(table_);
  }

  /// MERGE needs no index on the keys, which DuckDB would have to hold in memory.
  arrow::Status Upsert(const std::string& converted, const std::vector<std::string>& names,
                       const sql::Batches& rows, Delivery& delivery) {
    const std::string keys = ForEach(plan_.keys, "{}");
    std::string checks =
        std::format("CASE WHEN {} THEN {}", ForEach(plan_.keys, "{} IS NULL", " OR "),
                    FailAtRow(sql::QuoteText("a key is NULL: " + keys)));
    std::string order = std::format("{} DESC", kRowColumn);
    std::string wins = "true";
    if (!plan_.order_by.empty()) {
      const std::string column = QuoteName(plan_.order_by);
      order.insert(0, column + " DESC NULLS LAST, ");
      wins = std::format("(kept.{0} IS NULL OR fresh.{0} >= kept.{0})", column);
    } else if (!delivery.in_order) {
      checks += std::format(" WHEN sakia_rank > 1 THEN {}",
                            FailAtRow("'two rows have the same keys, and the query loses their "
                                      "order; set orderBy'"));
    }
    const std::string merge = std::format(
        "MERGE INTO {0} kept USING ("
        "  FROM (SELECT *, row_number() OVER (PARTITION BY {1} ORDER BY {2}) AS sakia_rank"
        "        FROM ({3})) WHERE {4} ELSE sakia_rank = 1 END) fresh ON {5} "
        "WHEN MATCHED AND {6} THEN UPDATE SET {7} WHEN NOT MATCHED THEN INSERT ({8}) VALUES ({9})",
        file_.Quote(table_), keys, order, converted, checks,
        ForEach(plan_.keys, "kept.{0} = fresh.{0}", " AND "), wins,
        ForEach(Updated(names), "{0} = fresh.{0}"), ForEach(names, "{}"),
        ForEach(names, "fresh.{}"));
    ARROW_RETURN_NOT_OK(file_.Execute(merge, rows));
    ARROW_ASSIGN_OR_RAISE(sql::Session * session, file_.Session());
    delivery.rows_stored = session->rows_changed();
    return arrow::Status::OK();
  }

  /// Those that are no keys; or else the keys, since an UPDATE must set something.
  std::vector<std::string> Updated(std::vector<std::string> names) const {
    for (const std::string& key : plan_.keys) {
      std::erase_if(names, [&](auto& name) { return sql::FoldName(name) == sql::FoldName(key); });
    }
    return names.empty() ? plan_.keys : names;
  }

  DuckDbFile& file_;
  const SinkPlan& plan_;
  const postgres::TableName table_;
  std::unique_ptr<Ledger> ledger_;
};

}  // namespace

std::unique_ptr<Sink> DuckDbFile::MakeSink(const Flow& flow, const SinkPlan& plan) {
  return std::make_unique<DuckDbTable>(*this, flow, plan);
}

}  // namespace sakia::pipeline
