#include "pipeline/sink/duckdb_file.h"

#include <filesystem>
#include <format>
#include <utility>

#include <arrow/buffer.h>

#include "pipeline/sink/batches.h"
#include "sakia/error.h"
#include "sakia/log.h"
#include "sakia/store.h"
#include "store/file.h"

namespace sakia::pipeline {
namespace {

namespace fs = std::filesystem;

arrow::Status PublishEmptyDatabase(const fs::path& draft, const fs::path& path,
                                   int64_t memory_bytes) {
  ARROW_RETURN_NOT_OK(sql::Session::Open({.path = draft, .memory_bytes = memory_bytes}));
  ARROW_ASSIGN_OR_RAISE(const auto folder, OpenStore(path.parent_path().native(), {}));
  ARROW_ASSIGN_OR_RAISE(const auto bytes, folder->Read(draft.filename().native()));
  ARROW_ASSIGN_OR_RAISE(const auto file,
                        folder->Create(path.filename(), {.if_exists = IfExists::kRefuse}));
  ARROW_RETURN_NOT_OK(file->Write(bytes));
  const arrow::Status status = file->Close();
  return KindOf(status) == ErrorKind::kAlreadyExists ? arrow::Status::OK() : status;
}

/// DuckDB would create the file in place, and refuse for good one that a fault had cut short.
arrow::Status CreateIfMissing(const fs::path& path, int64_t memory_bytes) {
  // The log of a deleted database is left to DuckDB, which drops it only if it creates the file.
  if (fs::exists(path) || fs::exists(path.native() + ".wal")) return arrow::Status::OK();
  fs::create_directories(path.parent_path());
  const fs::path draft = path.parent_path() / TemporaryName();
  arrow::Status status = PublishEmptyDatabase(draft, path, memory_bytes);
  fs::remove(draft);
  return status;
}

}  // namespace

arrow::Result<sql::Session*> DuckDbFile::Session() {
  if (session_) return session_.get();
  const bool in_memory = context_.rehearsal && !fs::exists(path_);
  if (!in_memory)
    ARROW_RETURN_NOT_OK(InContext(path_, CreateIfMissing(path_, context_.memory_bytes)));
  auto session = sql::Session::Open({.path = in_memory ? "" : path_,
                                     .memory_bytes = context_.memory_bytes,
                                     .stop = context_.stop});
  ARROW_RETURN_NOT_OK(InContext(path_, session.status()));
  // A COMMIT that checkpoints can fail after its rows are durable, so `Commit` does that apart.
  ARROW_RETURN_NOT_OK((*session)->Execute("SET checkpoint_threshold = '1000TB'"));
  ARROW_ASSIGN_OR_RAISE(const auto rows, (*session)->Fetch("SELECT current_database()"));
  catalog_ = sql::QuoteName(rows.at(0).at(0));
  session_ = *std::move(session);
  return session_.get();
}

arrow::Status DuckDbFile::Commit() {
  ARROW_RETURN_NOT_OK(Execute("COMMIT"));
  if (const arrow::Status status = Execute("CHECKPOINT"); !status.ok()) {
    Log(LogLevel::kWarning,
        std::format("the rows are committed, but stay in {}.wal: {}", path_, status.message()));
  }
  return arrow::Status::OK();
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
  return std::make_unique<DuckDbFile>(fs::weakly_canonical(fs::absolute(place.path)), context);
}

}  // namespace sakia::pipeline
