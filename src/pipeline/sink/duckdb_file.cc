#include "pipeline/sink/duckdb_file.h"

#include <filesystem>
#include <format>
#include <utility>

#include "pipeline/sink/batches.h"
#include "sakia/error.h"

namespace sakia::pipeline {

arrow::Result<sql::Session*> DuckDbFile::Session() {
  if (session_) return session_.get();
  const bool in_memory = context_.rehearsal && !std::filesystem::exists(path_);
  if (!in_memory) std::filesystem::create_directories(std::filesystem::path(path_).parent_path());
  auto session = sql::Session::Open({.path = in_memory ? "" : path_,
                                     .memory_bytes = context_.memory_bytes,
                                     .stop = context_.stop});
  ARROW_RETURN_NOT_OK(InContext(path_, session.status()));
  ARROW_ASSIGN_OR_RAISE(const auto rows, (*session)->Fetch("SELECT current_database()"));
  catalog_ = sql::QuoteName(rows.at(0).at(0));
  session_ = *std::move(session);
  return session_.get();
}

arrow::Status DuckDbFile::Execute(const std::string& statements) {
  ARROW_ASSIGN_OR_RAISE(sql::Session * session, Session());
  return session->Execute(statements);
}

arrow::Status DuckDbFile::Execute(const std::string& statements, sql::Batches rows) {
  ARROW_ASSIGN_OR_RAISE(sql::Session * session, Session());
  session->SetTable(AsTable(std::move(rows)));
  arrow::Status status = session->Execute(statements);
  session->SetTable({});
  return status;
}

arrow::Result<std::vector<sql::SqlColumn>> DuckDbFile::ColumnsOf(const postgres::TableName& table) {
  ARROW_ASSIGN_OR_RAISE(sql::Session * session, Session());
  ARROW_ASSIGN_OR_RAISE(
      const auto found,
      session->Fetch(std::format(
          "SELECT table_name FROM duckdb_tables() WHERE database_name = current_database() "
          "AND lower(schema_name) = lower({}) AND lower(table_name) = lower({})",
          sql::QuoteText(table.schema), sql::QuoteText(table.name))));
  if (found.empty()) return std::vector<sql::SqlColumn>();
  return sql::ColumnsOf(*session, Quote(table));
}

std::string DuckDbFile::Quote(const postgres::TableName& table) const {
  return std::format("{}.{}.{}", catalog_, sql::QuoteName(table.schema),
                     sql::QuoteName(table.name));
}

arrow::Status DuckDbFile::CreateTable(const postgres::TableName& table,
                                      const std::string& definition) {
  return Execute(std::format("CREATE SCHEMA IF NOT EXISTS {}.{}; CREATE TABLE {} ({})", catalog_,
                             sql::QuoteName(table.schema), Quote(table), definition));
}

DestinationResult OpenDestination(const DuckDbSink& place, const SinkContext& context) {
  return std::make_unique<DuckDbFile>(
      std::filesystem::weakly_canonical(std::filesystem::absolute(place.path)), context);
}

}  // namespace sakia::pipeline
