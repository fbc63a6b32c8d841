// A table in PostgreSQL.

#include <utility>

#include <arrow/record_batch.h>

#include "pipeline/sink/destinations.h"
#include "postgres/existing_table.h"
#include "postgres/table_writer.h"

namespace sakia::pipeline {
namespace {

class PostgresLedger final : public Ledger {
 public:
  PostgresLedger(postgres::Database& database, postgres::LedgerOptions options)
      : ledger_(database, std::move(options)) {}

  arrow::Result<Survey> Check(std::span<const ObjectId> objects) override {
    return ledger_.Check(objects);
  }
  arrow::Status Create() override { return ledger_.Create(); }
  arrow::Result<std::vector<size_t>> Claim(std::span<const ObjectId> objects) override {
    return ledger_.Claim(objects);
  }
  arrow::Status Clear() override { return ledger_.Clear(); }

  arrow::Status Record(std::span<const ObjectId> objects, EntryState state) override {
    if (state == EntryState::kAdopted) return ledger_.Adopt(objects);
    if (state == EntryState::kReset) return ledger_.Reset(objects);
    return ledger_.Mark(objects).status();
  }

 private:
  postgres::Ledger ledger_;
};

class TableSink final : public Sink {
 public:
  TableSink(postgres::Database& database, const Flow& flow, const SinkPlan& plan)
      : database_(database), plan_(plan), table_(std::get<PostgresSink>(plan.place).target) {
    if (!flow.checkpoint) return;
    ledger_ = std::make_unique<PostgresLedger>(
        database, postgres::LedgerOptions{flow.name, table_, LedgerTable(flow, table_)});
  }

  std::string target() const override { return table_.ToString(); }
  SinkTraits traits() const override { return {.concurrent = plan_.mode == SinkMode::kAppend}; }
  Ledger* ledger() override { return ledger_.get(); }
  arrow::Result<bool> Exists() override { return database_.HasTable(table_); }
  arrow::Status Empty() override { return postgres::DeleteAllRows(database_, table_); }

  arrow::Result<PurposeOf> Purposes() override {
    ARROW_ASSIGN_OR_RAISE(const auto keeps, postgres::ReadWhatColumnsKeep(database_, table_));
    return [keeps](std::string_view column) {
      const postgres::Keeps kept = keeps(column);
      if (kept == postgres::Keeps::kValue) return Purpose::kFlat;
      return kept == postgres::Keeps::kText ? Purpose::kText : Purpose::kJson;
    };
  }

  arrow::Status Write(const sql::Batches& rows, Delivery& delivery) override {
    ARROW_ASSIGN_OR_RAISE(const auto writer, postgres::TableWriter::Open(database_, *rows->schema(),
                                                                         OptionsFor(delivery)));
    const arrow::Result<postgres::LoadCounts> counts = Copy(*rows, *writer);
    delivery.failed_row = writer->failed_row();
    if (counts.ok() && plan_.mode == SinkMode::kUpsert) delivery.rows_stored = counts->rows_stored;
    return counts.status();
  }

 private:
  static arrow::Result<postgres::LoadCounts> Copy(arrow::RecordBatchReader& rows,
                                                  postgres::TableWriter& writer) {
    for (const auto& batch : rows) {
      ARROW_RETURN_NOT_OK(batch);
      ARROW_RETURN_NOT_OK(writer.Write(**batch));
    }
    return writer.Finish();
  }

  postgres::LoadOptions OptionsFor(const Delivery& delivery) const {
    using postgres::WriteMode;
    constexpr std::array kModes = {WriteMode::kAppend, WriteMode::kUpsert, WriteMode::kOverwrite};
    return {
        .table = table_,
        .mode = kModes.at(static_cast<size_t>(plan_.mode)),
        .create = plan_.create,
        .add_columns = plan_.add_columns,
        .recreate_if_columns_differ = plan_.recreate_if_columns_differ,
        .keys = plan_.keys,
        .order_by = plan_.order_by,
        .arrival = delivery.in_order ? postgres::Arrival::kAsWritten : postgres::Arrival::kLost};
  }

  postgres::Database& database_;
  const SinkPlan& plan_;
  const postgres::TableName table_;
  std::unique_ptr<Ledger> ledger_;
};

class PostgresDestination final : public Destination {
 public:
  explicit PostgresDestination(std::unique_ptr<postgres::Database> database)
      : database_(std::move(database)) {}

  std::string identity() const override { return "1 postgres " + database_->identity(); }
  std::unique_ptr<Sink> MakeSink(const Flow& flow, const SinkPlan& plan) override {
    return std::make_unique<TableSink>(*database_, flow, plan);
  }
  arrow::Status Begin() override { return database_->Begin(); }
  arrow::Status Commit() override { return database_->Commit(); }
  arrow::Status Rollback() override { return database_->Rollback(); }

 private:
  const std::unique_ptr<postgres::Database> database_;
};

}  // namespace

DestinationResult OpenDestination(const PostgresSink& place, const SinkContext& context) {
  postgres::ConnectOptions options = place.connection;
  options.stop = context.stop;
  ARROW_ASSIGN_OR_RAISE(auto database, postgres::Database::Connect(options));
  return std::make_unique<PostgresDestination>(std::move(database));
}

}  // namespace sakia::pipeline
