#include "pipeline/engine/route.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/byte_size.h>
#include <arrow/util/string.h>

#include "pipeline/sink/batches.h"
#include "sakia/error.h"

namespace sakia::pipeline {
namespace {

constexpr size_t kObjectsOfHistory = 32;
constexpr size_t kNamesInMessage = 40;

/// `pending`, and then the newest of the other objects.
Indexes WithHistory(const ObjectSet& objects, Indexes pending) {
  Indexes done;
  std::ranges::set_difference(objects.All(), pending, std::back_inserter(done));
  std::ranges::stable_sort(done, std::greater(),
                           [&](size_t i) { return objects.info(i).modified; });
  done.resize(std::min(done.size(), kObjectsOfHistory));
  pending.insert(pending.end(), done.begin(), done.end());
  return pending;
}

/// Stops once there are more than `enough`.
arrow::Result<int64_t> CountRows(const BoundChain& bound, int64_t enough) {
  ARROW_ASSIGN_OR_RAISE(const sql::Batches batches, bound.Open());
  int64_t rows = 0;
  while (rows <= enough) {
    ARROW_ASSIGN_OR_RAISE(const auto batch, batches->Next());
    if (!batch) break;
    rows += batch->num_rows();
  }
  return rows;
}

}  // namespace

Route::Route(const Backlog& backlog, const SinkPlan& plan, const Chain& chain, SinkTraits traits,
             PurposeOf purposes)
    : backlog_(backlog),
      plan_(plan),
      chain_(chain),
      traits_(traits),
      table_(*backlog.objects, chain.Purposes(std::move(purposes))) {}

Indexes Route::InArrivalOrder(Indexes objects) const {
  if (plan_.mode == SinkMode::kUpsert) backlog_.objects->SortByArrival(objects);
  return objects;
}

arrow::Status Route::Survey(const Indexes& objects, Reader::Extent extent) {
  ARROW_RETURN_NOT_OK(table_.Survey(objects, extent));
  if (IsBlind() && !table_.is_proven()) return Survey(objects, Reader::Extent::kAll);
  if (chain_.queries.empty()) return arrow::Status::OK();
  if (IsBlind()) {
    const sql::ColumnUse& use = chain_.queries.front().columns;
    for (const std::string& name : use.examined) table_.AddNullColumn(name);
    for (const std::string& name : std::views::keys(use.passed)) table_.AddNullColumn(name);
  }
  // count(*) reads no column, but DuckDB's tables must have one.
  if (table_.schema()->num_fields() == 0) table_.AddNullColumn("_");
  return arrow::Status::OK();
}

arrow::Status Route::Bind(LazySession& session) const {
  if (IsBlind()) return arrow::Status::OK();
  Reading nothing;
  return BoundChain::Make(chain_, table_.View(nothing), traits_.form, session).status();
}

arrow::Status Route::Prepare(Reader::Extent extent, LazySession& session) {
  const Indexes objects = InArrivalOrder(pending());
  ARROW_RETURN_NOT_OK(Survey(objects, extent));
  arrow::Status status = Bind(session);
  if (status.ok() || status.IsCancelled()) return status;
  // The query may name a column that comes late, or one that only earlier runs met.
  if (!table_.is_proven()) return Prepare(Reader::Extent::kAll, session);
  const bool found_in_history =
      objects.size() < backlog_.objects->size() &&
      Survey(WithHistory(*backlog_.objects, pending()), Reader::Extent::kAll).ok() &&
      Bind(session).ok();
  return found_in_history ? arrow::Status::OK() : ExplainColumns(status);
}

// DuckDB knows only the columns that the query names, so its own suggestions are of no use.
arrow::Status Route::ExplainColumns(const arrow::Status& failure) const {
  const std::string& message = failure.message();
  const size_t suggestions = message.find("Candidate bindings");
  if (suggestions == std::string::npos) return failure;
  const auto& seen = table_.names_seen();
  std::vector<std::string> names(seen.begin(), seen.end());
  if (names.size() > kNamesInMessage) {
    names.resize(kNamesInMessage);
    names.emplace_back("...");
  }
  return failure.WithMessage(arrow::internal::TrimString(message.substr(0, message.find('\n'))),
                             " The objects have ", arrow::internal::JoinStrings(names, ", "),
                             "; source.columns declares a column that they may lack");
}

arrow::Result<sql::Batches> Route::Open(const BoundChain& bound, Trip& trip) const {
  const auto named = [this, &trip](const arrow::Status& status) {
    if (status.ok() || trip.reading.failed) return status;
    trip.query_failed = true;
    return InContext(chain_.Name(), status);
  };
  const arrow::Result<sql::Batches> opened = bound.Open();
  ARROW_RETURN_NOT_OK(named(opened.status()));
  return MakeBatches((*opened)->schema(), [rows = *opened, named, &trip]() -> BatchResult {
    ARROW_RETURN_NOT_OK(CheckNotStopped(trip.reading.stop));
    BatchResult batch = rows->Next();
    ARROW_RETURN_NOT_OK(named(batch.status()));
    if (*batch) {
      trip.written.rows += (*batch)->num_rows();
      trip.written.bytes += arrow::util::TotalBufferSize(**batch);
      ++trip.written.batches;
    }
    return batch;
  });
}

arrow::Status Route::Deliver(const sql::Batches& rows, Trip& trip, Sink& sink,
                             Delivery delivery) const {
  delivery.in_order = chain_.KeepsOrder();
  arrow::Status status = sink.Write(rows, delivery);
  trip.failed_row = delivery.failed_row;
  trip.written.rows_stored = delivery.rows_stored.value_or(trip.written.rows);
  trip.rows_in += trip.reading.rows.exchange(0);
  return status;
}

// Only a result that needs no column, such as a count, is loaded. No table gets guessed types.
arrow::Status Route::LoadBlind(Trip& trip, Sink& sink, LazySession& session) const {
  const auto bound = BoundChain::Make(chain_, table_.View(trip.reading), traits_.form, session);
  if (bound.ok() && table_.schema()->num_fields() > 0) {
    ARROW_ASSIGN_OR_RAISE(const sql::Batches result, Open(*bound, trip));
    ARROW_ASSIGN_OR_RAISE(const sql::Batches rows, UnlessEmpty(result));
    if (rows) return Deliver(rows, trip, sink, {});
  }
  ARROW_ASSIGN_OR_RAISE(const bool exists, sink.Exists());
  return exists && plan_.mode == SinkMode::kOverwrite ? sink.Empty() : arrow::Status::OK();
}

arrow::Status Route::Load(Trip& trip, Sink& sink, LazySession& session, bool dry_run) const {
  if (IsBlind() && dry_run) return arrow::Status::OK();
  const Indexes objects = dry_run ? Indexes() : InArrivalOrder(trip.reading.objects);
  trip.reading.objects = objects;
  if (IsBlind()) return LoadBlind(trip, sink, session);
  ARROW_ASSIGN_OR_RAISE(const BoundChain bound,
                        BoundChain::Make(chain_, table_.View(trip.reading), traits_.form, session));
  if (!traits_.per_object) {
    ARROW_ASSIGN_OR_RAISE(const sql::Batches rows, Open(bound, trip));
    return Deliver(dry_run ? NoRows(rows->schema()) : rows, trip, sink, {});
  }
  const ObjectSet& set = *backlog_.objects;
  for (const size_t object : objects) {
    trip.reading.objects = {object};
    const std::string_view key = set.info(object).key;
    ARROW_ASSIGN_OR_RAISE(const sql::Batches rows, Open(bound, trip));
    ARROW_RETURN_NOT_OK(Deliver(rows, trip, sink,
                                {.stem = StemOf(key, set.source().format).value_or(key),
                                 .object = set.Ids({object}).front()}));
  }
  return arrow::Status::OK();
}

arrow::Status Route::Blame(const arrow::Status& failure, const Trip& trip,
                           LazySession& session) const {
  const bool by_row = trip.failed_row && chain_.KeepsOrder();
  const bool by_error = trip.query_failed && KindOf(failure) == ErrorKind::kInvalidRecord &&
                        chain_.FirstNeedingAllRows() == nullptr;
  const bool by_value = trip.failed_row || KindOf(failure) == ErrorKind::kInvalidRecord;
  std::span<const size_t> suspects = trip.reading.objects;
  // The reader may have run ahead, and failed after the row that the sink refused.
  const bool by_reader = trip.reading.failed && !trip.failed_row;
  if (by_reader || suspects.empty() || !by_value) return failure;
  if (suspects.size() > 1 && !by_row && !by_error) return failure;

  Reading reading{.stop = trip.reading.stop};
  const auto bound = BoundChain::Make(chain_, table_.View(reading), traits_.form, session);
  if (!bound.ok()) return failure;
  int64_t row = by_row ? trip.failed_row.value_or(0) : INT64_MAX;
  while (suspects.size() > 1) {
    const std::span half = suspects.first(suspects.size() / 2);
    reading.objects.assign(half.begin(), half.end());
    const arrow::Result<int64_t> rows = CountRows(*bound, row);
    if (reading.failed || rows.status().IsCancelled()) return failure;
    const bool in_half = !rows.ok() || *rows > row;
    if (!in_half) row -= *rows;
    suspects = in_half ? half : suspects.subspan(half.size());
  }
  std::string place = backlog_.objects->Name(suspects.front());
  if (by_row && chain_.queries.empty()) place += ": row " + std::to_string(row + 1);
  return InContext(place, failure);
}

}  // namespace sakia::pipeline
