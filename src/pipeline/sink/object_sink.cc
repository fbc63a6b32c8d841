// Files in a folder of a store.
//
// A store has no transaction. One output appears at the commit, whole. With a checkpoint, an
// output's name follows from its input's version, so writing it twice repeats no row.

#include <chrono>
#include <format>
#include <utility>

#include <arrow/record_batch.h>

#include "base/ahead.h"
#include "format/files/batch_rows.h"
#include "pipeline/sink/batches.h"
#include "pipeline/sink/destinations.h"
#include "pipeline/sink/object_log.h"
#include "pipeline/sink/read_ahead.h"
#include "pipeline/sink/standings.h"
#include "pipeline/source/digest.h"
#include "sakia/uuid.h"

namespace sakia::pipeline {
namespace {

constexpr size_t kMaxClosing = 16;
constexpr int64_t kMaxClosingBytes = 32 << 20;

class Folder final : public Destination {
 public:
  explicit Folder(std::shared_ptr<Store> store) : store_(std::move(store)), log_(*store_) {}

  std::string identity() const override { return "3 objects " + FolderUrl(*store_); }
  std::unique_ptr<Sink> MakeSink(const Flow& flow, const SinkPlan& plan) override;

  arrow::Status Commit() override {
    for (auto& file : std::exchange(unpublished_, {}))
      ARROW_RETURN_NOT_OK(Publish(std::move(file)));
    while (!closing_.empty()) ARROW_RETURN_NOT_OK(closing_.Pop());
    return log_.Commit();
  }

  arrow::Status Rollback() override {
    unpublished_.clear();
    while (!closing_.empty()) std::ignore = closing_.Pop();
    log_.Rollback();
    return arrow::Status::OK();
  }

  Store& store() const { return *store_; }
  ObjectLog& log() { return log_; }

  /// Does not wait for the store's answer, which `Commit` does.
  arrow::Status Publish(std::shared_ptr<ObjectWriter> file) {
    while (!closing_.has_room()) ARROW_RETURN_NOT_OK(closing_.Pop());
    ARROW_ASSIGN_OR_RAISE(const int64_t bytes, file->Tell());
    closing_.Push(
        [file = std::move(file)]() -> arrow::Result<bool> {
          ARROW_RETURN_NOT_OK(file->Close());
          return true;
        },
        bytes);
    return arrow::Status::OK();
  }

  void PublishAtCommit(std::shared_ptr<ObjectWriter> file) {
    unpublished_.push_back(std::move(file));
  }

 private:
  const std::shared_ptr<Store> store_;
  ObjectLog log_;
  std::vector<std::shared_ptr<ObjectWriter>> unpublished_;
  Ahead<bool> closing_{FetchPool(), kMaxClosing, kMaxClosingBytes};
};

class FolderLedger final : public Ledger {
 public:
  FolderLedger(ObjectLog& log, const std::string& pipeline) : log_(log), pipeline_(pipeline) {}

  arrow::Result<Survey> Check(std::span<const ObjectId> objects) override {
    Standings standings(pipeline_, objects);
    ARROW_RETURN_NOT_OK(log_.Read(std::bind_front(&Standings::Add, &standings)));
    return std::move(standings).Finish();
  }

  arrow::Status Record(std::span<const ObjectId> objects, EntryState state) override {
    for (const ObjectId& object : objects) log_.Add(pipeline_, object, state);
    return arrow::Status::OK();
  }

  /// An overwrite has no ledger here.
  arrow::Status Clear() override { return arrow::Status::NotImplemented("clearing this ledger"); }

 private:
  ObjectLog& log_;
  const std::string& pipeline_;
};

class FileSink final : public Sink {
 public:
  FileSink(Folder& folder, const Flow& flow, const SinkPlan& plan)
      : folder_(folder),
        flow_(flow),
        plan_(plan),
        format_(std::get<ObjectSink>(plan.place).format) {
    if (flow.checkpoint && !overwrites()) {
      ledger_ = std::make_unique<FolderLedger>(folder.log(), flow.name);
    }
  }

  std::string target() const override { return FolderUrl(folder_.store()); }
  Ledger* ledger() override { return ledger_.get(); }

  SinkTraits traits() const override {
    return {.form = is_parquet() ? sql::ResultForm::kPlain : sql::ResultForm::kExact,
            .per_object = ledger_ != nullptr};
  }

  arrow::Result<PurposeOf> Purposes() override {
    return [purpose = is_parquet() ? Purpose::kTyped : Purpose::kFlat](std::string_view) {
      return purpose;
    };
  }

  arrow::Status Write(const sql::Batches& rows, Delivery& delivery) override {
    ARROW_ASSIGN_OR_RAISE(const sql::Batches all, overwrites() ? rows : UnlessEmpty(rows));
    if (!all) return arrow::Status::OK();
    ARROW_ASSIGN_OR_RAISE(
        std::shared_ptr<ObjectWriter> file,
        folder_.store().Create(StemFor(delivery) + format_.extension(),
                               {.content_type = std::string(format_.content_type())}));
    ReadAhead ahead(all);
    const sql::Batches batches = ahead.batches();
    ARROW_ASSIGN_OR_RAISE(const auto lines, MakeBatchRows(*batches, format_.row_form()));
    ARROW_ASSIGN_OR_RAISE(const auto writer, FormatWriter::Make(format_, file));
    ARROW_RETURN_NOT_OK(writer->Write(*lines));
    ARROW_RETURN_NOT_OK(writer->Finish());
    if (delivery.object) return folder_.Publish(std::move(file));
    folder_.PublishAtCommit(std::move(file));
    return arrow::Status::OK();
  }

  arrow::Status Empty() override {
    // Parquet needs a column.
    arrow::FieldVector fields;
    if (is_parquet()) fields.push_back(arrow::field("empty", arrow::utf8()));
    Delivery delivery;
    return Write(NoRows(arrow::schema(fields)), delivery);
  }

 private:
  bool overwrites() const { return plan_.mode == SinkMode::kOverwrite; }
  bool is_parquet() const { return format_.format == Format::kParquet; }

  std::string StemFor(const Delivery& delivery) const {
    if (overwrites()) return flow_.name;
    if (!delivery.object) {
      const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
      return std::format("{}-{:%Y%m%dT%H%M%SZ}-{}", flow_.name, now, NewUuid());
    }
    constexpr size_t kDigits = 16;
    const auto& [url, size, version] = *delivery.object;
    const std::string digest =
        Sha256(std::format("{}\n{}\n{}\n{}\n{}", flow_.name, plan_.id, url, size, version));
    return std::format("{}-{}", delivery.stem, digest.substr(0, kDigits));
  }

  Folder& folder_;
  const Flow& flow_;
  const SinkPlan& plan_;
  const FormatOptions format_;
  std::unique_ptr<Ledger> ledger_;
};

std::unique_ptr<Sink> Folder::MakeSink(const Flow& flow, const SinkPlan& plan) {
  return std::make_unique<FileSink>(*this, flow, plan);
}

}  // namespace

DestinationResult OpenDestination(const ObjectSink& place, const SinkContext& context) {
  StoreOptions options = place.store;
  options.stop = context.stop;
  ARROW_ASSIGN_OR_RAISE(auto store, OpenStore(place.url, options));
  return std::make_unique<Folder>(std::move(store));
}

}  // namespace sakia::pipeline
