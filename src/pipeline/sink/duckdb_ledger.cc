// The ledger in a DuckDB file: a table that only grows, read in the order of its rows.

#include <format>
#include <utility>

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/record_batch.h>

#include "pipeline/sink/duckdb_file.h"
#include "pipeline/sink/standings.h"
#include "sakia/error.h"

namespace sakia::pipeline {
namespace {

using sql::QuoteText;

/// The last column's name holds the version of the format.
constexpr std::string_view kFormatColumn = "sakia_ledger_format_1";

arrow::Result<sql::Batches> ToRows(std::span<const ObjectId> objects) {
  arrow::LargeStringBuilder urls;
  arrow::Int64Builder sizes;
  arrow::LargeStringBuilder versions;
  for (const ObjectId& object : objects) {
    ARROW_RETURN_NOT_OK(urls.Append(object.url) & sizes.Append(object.size) &
                        versions.Append(object.version));
  }
  const auto schema = arrow::schema(
      {{"url", arrow::large_utf8()}, {"size", arrow::int64()}, {"version", arrow::large_utf8()}});
  arrow::ArrayVector columns(3);
  ARROW_RETURN_NOT_OK(urls.Finish(columns.data()) & sizes.Finish(&columns[1]) &
                      versions.Finish(&columns[2]));
  return arrow::RecordBatchReader::Make(
      {arrow::RecordBatch::Make(schema, std::ssize(objects), columns)});
}

class DuckDbLedger final : public Ledger {
 public:
  DuckDbLedger(DuckDbFile& file, postgres::LedgerOptions options)
      : file_(file), options_(std::move(options)) {}

  arrow::Result<Survey> Check(std::span<const ObjectId> objects) override {
    ARROW_ASSIGN_OR_RAISE(const bool has_target, HasTarget());
    ARROW_ASSIGN_OR_RAISE(const bool exists, Exists());
    Standings standings(options_.pipeline, objects);
    if (has_target && exists) ARROW_RETURN_NOT_OK(Read(standings));
    Survey survey = std::move(standings).Finish();
    survey.target_exists = has_target;
    return survey;
  }

  arrow::Status Record(std::span<const ObjectId> objects, EntryState state) override {
    ARROW_RETURN_NOT_OK(Prepare());
    ARROW_ASSIGN_OR_RAISE(sql::Batches rows, ToRows(objects));
    return file_.Execute(
        std::format("INSERT INTO {} SELECT {}, {}, url, size, version, '{}', now(), NULL "
                    "FROM sakia_scan()",
                    file_.Quote(options_.table), Target(), QuoteText(options_.pipeline),
                    NameOf(state)),
        std::move(rows));
  }

  arrow::Status Clear() override {
    ARROW_RETURN_NOT_OK(Prepare());
    return Delete("pipeline = " + QuoteText(options_.pipeline));
  }

 private:
  /// DuckDB's names ignore case.
  std::string Target() const { return QuoteText(sql::FoldName(options_.target.ToString())); }

  arrow::Result<bool> HasTarget() {
    ARROW_ASSIGN_OR_RAISE(const auto columns, file_.ColumnsOf(options_.target));
    return !columns.empty();
  }

  arrow::Result<bool> Exists() {
    ARROW_ASSIGN_OR_RAISE(const auto columns, file_.ColumnsOf(options_.table));
    if (columns.empty() || columns.back().name == kFormatColumn) return !columns.empty();
    return arrow::Status::Invalid("table ", options_.table.ToString(),
                                  " is no ledger, or was made by a newer Sakia");
  }

  arrow::Status Delete(const std::string& condition) {
    return file_.Execute(std::format("DELETE FROM {} WHERE target = {} AND {}",
                                     file_.Quote(options_.table), Target(), condition));
  }

  arrow::Status Prepare() {
    ARROW_ASSIGN_OR_RAISE(const bool exists, Exists());
    if (!exists) {
      return file_.CreateTable(
          options_.table,
          std::format("target VARCHAR, pipeline VARCHAR, url VARCHAR, size BIGINT, "
                      "version VARCHAR, state VARCHAR, recorded_at TIMESTAMPTZ, {} BOOLEAN",
                      kFormatColumn));
    }
    // Entries for a table that was dropped say nothing of the one that this transaction will make.
    ARROW_ASSIGN_OR_RAISE(const bool has_target, HasTarget());
    return has_target ? arrow::Status::OK() : Delete("recorded_at <> now()");
  }

  arrow::Status Read(Standings& standings) {
    ARROW_ASSIGN_OR_RAISE(sql::Session * session, file_.Session());
    ARROW_ASSIGN_OR_RAISE(
        const sql::Batches entries,
        session->Stream(
            std::format("SELECT pipeline, url, size, version, state FROM {} WHERE target = {}",
                        file_.Quote(options_.table), Target())));
    for (const auto& batch : *entries) {
      ARROW_RETURN_NOT_OK(batch);
      const arrow::ArrayDataVector& columns = (*batch)->column_data();
      const arrow::StringArray pipelines(columns[0]);
      const arrow::StringArray urls(columns[1]);
      const arrow::Int64Array sizes(columns[2]);
      const arrow::StringArray versions(columns[3]);
      const arrow::StringArray states(columns[4]);
      for (int64_t i = 0; i < urls.length(); ++i) {
        standings.Add(pipelines.GetView(i), {urls.GetView(i), sizes.Value(i), versions.GetView(i)},
                      states.GetView(i));
      }
    }
    return arrow::Status::OK();
  }

  DuckDbFile& file_;
  const postgres::LedgerOptions options_;
};

}  // namespace

std::unique_ptr<Ledger> MakeDuckDbLedger(DuckDbFile& file, postgres::LedgerOptions options) {
  return std::make_unique<DuckDbLedger>(file, std::move(options));
}

}  // namespace sakia::pipeline
