// A DuckDB database in a file. One process holds it at a time, so nothing changes under a run.
#pragma once

#include <memory>
#include <string>

#include <arrow/result.h>

#include "pipeline/sink/destinations.h"
#include "sql/session.h"

namespace sakia::pipeline {

class DuckDbFile final : public Destination {
 public:
  DuckDbFile(std::string path, SinkContext context)
      : path_(std::move(path)), context_(std::move(context)) {}

  std::string identity() const override { return "2 duckdb " + path_; }
  std::unique_ptr<Sink> MakeSink(const Flow& flow, const SinkPlan& plan) override;
  arrow::Status Begin() override { return Execute("BEGIN"); }
  arrow::Status Commit() override;
  arrow::Status Rollback() override { return Execute("ROLLBACK"); }

  /// Opens the file on first use.
  arrow::Result<sql::Session*> Session();
  arrow::Status Execute(const std::string& statements);
  /// Runs statements that read `rows`, once, as `sakia_scan()`.
  arrow::Status Execute(const std::string& statements, sql::Batches rows);
  /// None if the table does not exist.
  arrow::Result<std::vector<sql::SqlColumn>> ColumnsOf(const postgres::TableName& table);

  /// With the database's name, which SQL could otherwise mistake for the schema's.
  std::string Quote(const postgres::TableName& table) const;
  /// `definition` is what stands between the brackets.
  arrow::Status CreateTable(const postgres::TableName& table, const std::string& definition);

 private:
  const std::string path_;
  const SinkContext context_;
  std::unique_ptr<sql::Session> session_;
  std::string catalog_;
};

/// Borrows `file`.
std::unique_ptr<Ledger> MakeDuckDbLedger(DuckDbFile& file, postgres::LedgerOptions options);

}  // namespace sakia::pipeline
