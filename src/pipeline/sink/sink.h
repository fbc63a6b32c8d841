// Where rows go, and the ledger that commits with them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "pipeline/plan.h"
#include "pipeline/source/source_table.h"
#include "postgres/ledger.h"
#include "sql/chain.h"

namespace sakia::pipeline {

using postgres::ObjectId;
using postgres::Standing;
using postgres::Survey;

enum class EntryState : uint8_t { kLoaded, kMarked, kAdopted, kReset };

/// As ledgers store it.
inline std::string_view NameOf(EntryState state) {
  constexpr std::array kNames = {"loaded", "marked", "adopted", "reset"};
  return kNames.at(static_cast<size_t>(state));
}

/// Which objects one pipeline has put into one target. `postgres::Ledger` has the full contract.
class Ledger {
 public:
  virtual ~Ledger() = default;

  /// Reads only.
  virtual arrow::Result<Survey> Check(std::span<const ObjectId> objects) = 0;
  /// Before the transaction that first changes it.
  virtual arrow::Status Create() { return arrow::Status::OK(); }

  // These belong inside a transaction.

  virtual arrow::Status Record(std::span<const ObjectId> objects, EntryState state) = 0;
  /// Records pending objects as loaded, and returns the ascending indexes of those to load. That is
  /// all of them, where no other run can write meanwhile or where writing twice does no harm.
  virtual arrow::Result<std::vector<size_t>> Claim(std::span<const ObjectId> objects);
  /// Drops the pipeline's entries, for an overwrite.
  virtual arrow::Status Clear() = 0;
};

struct SinkTraits {
  sql::ResultForm form = sql::ResultForm::kExact;
  bool takes_back = true;   ///< Whether a rollback undoes a `Write`.
  bool concurrent = false;  ///< Whether several connections can write at once.
  /// With a checkpoint, each object gets a `Write` of its own, which is not taken back.
  bool per_object = false;
};

/// One `Sink::Write`.
struct Delivery {
  /// Whether the rows are in the order of the source, so that an upsert knows the latest.
  bool in_order = true;
  /// For `SinkTraits::per_object`: the object's key, less its extension, and its version.
  std::string_view stem{};
  std::optional<ObjectId> object{};

  std::optional<int64_t> rows_stored{};  ///< Set by an upsert.
  std::optional<int64_t> failed_row{};   ///< Set if one row caused a failure; from 0.
};

/// Borrows its `Destination`, its flow and its plan.
class Sink {
 public:
  virtual ~Sink() = default;

  /// For messages; and equal for two sinks of a destination that write to one place.
  virtual std::string target() const = 0;
  virtual SinkTraits traits() const = 0;
  /// Null without a checkpoint, and for a sink that keeps nothing.
  virtual Ledger* ledger() = 0;

  virtual arrow::Result<bool> Exists() { return true; }
  /// How to read a source's column that reaches this sink untouched, by its name here.
  virtual arrow::Result<PurposeOf> Purposes() = 0;

  // These belong inside a transaction.

  virtual arrow::Status Write(const sql::Batches& rows, Delivery& delivery) = 0;
  /// An overwrite of a target that exists, with no rows and so no columns.
  virtual arrow::Status Empty() = 0;
};

/// What has transactions: a connection, a DuckDB file, a folder. Use it and its sinks from one
/// thread at a time. Its destructor rolls back.
class Destination {
 public:
  virtual ~Destination() = default;

  /// Equal for two that should be one. They commit in this order, so it starts with a digit that
  /// puts first the kinds whose commit can fail on a row.
  virtual std::string identity() const = 0;
  virtual std::unique_ptr<Sink> MakeSink(const Flow& flow, const SinkPlan& plan) = 0;

  virtual arrow::Status Begin() { return arrow::Status::OK(); }
  virtual arrow::Status Commit() { return arrow::Status::OK(); }
  virtual arrow::Status Rollback() { return arrow::Status::OK(); }
};

/// The ledger's table for a sink that writes to `target`.
inline postgres::TableName LedgerTable(const Flow& flow, const postgres::TableName& target) {
  postgres::TableName table = flow.checkpoint.value_or(CheckpointPlan()).table;
  if (table.schema.empty()) table.schema = target.schema;
  return table;
}

}  // namespace sakia::pipeline
