#include "target_s3/object_target.h"

#include <algorithm>
#include <map>
#include <optional>
#include <semaphore>
#include <thread>
#include <utility>

#include "sakia/error.h"
#include "sakia/log.h"
#include "target_s3/pending_object.h"
#include "target_s3/settings.h"

namespace sakia {
namespace {

constexpr FormatOptions kRejectsFormat{.format = Format::kJsonLines, .codec = Codec::kGzip};

/// What the sinks of one run share.
struct Destination {
  arrow::Result<PendingObject> Create(const std::string& key, const FormatOptions& format) const {
    return PendingObject::Create(*store, key, format, settings.store.write);
  }

  /// Writes all of an object, which then only waits for its commit.
  arrow::Result<PendingObject> Encode(const std::string& key, const FormatOptions& format,
                                      Rows& rows) {
    ARROW_ASSIGN_OR_RAISE(PendingObject object, Create(key, format));
    encoders.acquire();
    const std::shared_ptr<void> release(nullptr, [this](void*) { encoders.release(); });
    ARROW_RETURN_NOT_OK(object.Write(rows));
    ARROW_RETURN_NOT_OK(object.Finish());
    return object;
  }

  ObjectSettings settings;
  std::shared_ptr<Store> store;
  KeyNamer keys;
  /// Many batches wait for the store at once, but encoding more than one per core only costs
  /// memory.
  std::counting_semaphore<> encoders{std::max(1U, std::thread::hardware_concurrency())};
};

arrow::Status Publish(PendingObject& object, Tally& tally) {
  ARROW_ASSIGN_OR_RAISE(const int64_t bytes, object.Commit());
  ++tally.objects;
  tally.bytes += bytes;
  return arrow::Status::OK();
}

/// Writes each batch as an object.
class ObjectSink : public Sink {
 public:
  ObjectSink(Stream stream, Destination& destination)
      : Sink(std::move(stream), destination.settings.sink), destination_(destination) {}

  arrow::Status Setup() override {
    return InContext("the stream's name cannot be part of a key", CheckKey(stream().name));
  }

  arrow::Status SealBatch(Batch& batch) override {
    batch.context = destination_.keys.Next(stream().name, batch.start_time());
    return arrow::Status::OK();
  }

  arrow::Status ProcessBatch(Batch& batch) override {
    const auto& keys = std::any_cast<const BatchKeys&>(batch.context);
    // Rejects go first, so that no changed value is ever stored without its original.
    if (batch.reject_count() > 0) ARROW_RETURN_NOT_OK(WriteRejects(keys.rejects, batch.rejects()));
    return WriteData(keys.data, batch);
  }

 protected:
  virtual arrow::Status WriteData(const std::string& key, Rows& rows) {
    ARROW_ASSIGN_OR_RAISE(PendingObject object,
                          destination_.Encode(key, destination_.settings.format, rows));
    ARROW_RETURN_NOT_OK(Publish(object, *stream().tally));
    Log(LogLevel::kDebug, "wrote " + destination_.store->Url(key));
    return arrow::Status::OK();
  }

  Destination& destination_;

 private:
  arrow::Status WriteRejects(const std::string& key, Rows& rejects) const {
    ARROW_ASSIGN_OR_RAISE(PendingObject object, destination_.Encode(key, kRejectsFormat, rejects));
    return object.Commit().status();
  }
};

/// A stream's one object, which outlasts changes of its SCHEMA.
struct WholeStream {
  std::shared_ptr<Tally> tally;
  std::optional<PendingObject> object;
};

/// Appends each batch to the stream's one object.
class WholeStreamSink final : public ObjectSink {
 public:
  WholeStreamSink(Stream stream, Destination& destination, WholeStream& whole)
      : ObjectSink(std::move(stream), destination), whole_(whole) {}

 protected:
  arrow::Status WriteData(const std::string& /*key*/, Rows& rows) override {
    if (!whole_.object) {
      // The key gets no extension, so text is compressed only where the stream's name says so.
      FormatOptions format = destination_.settings.format;
      if (!stream().name.ends_with(format.codec_extension())) format.codec = Codec::kNone;
      const std::string key = destination_.keys.WholeStream(stream().name);
      ARROW_ASSIGN_OR_RAISE(whole_.object, destination_.Create(key, format));
      whole_.tally = stream().tally;
    }
    return InContext("use_raw_stream_name", whole_.object->Write(rows));
  }

 private:
  WholeStream& whole_;
};

class ObjectTarget final : public Target {
 public:
  static arrow::Result<std::unique_ptr<Target>> Make(Config config) {
    ARROW_ASSIGN_OR_RAISE(const ObjectSettings settings, ObjectSettings::Read(config));
    auto store = OpenStore(settings.store.location, settings.store.options);
    ARROW_RETURN_NOT_OK(InContext(config.Has("destination") ? "destination" : "cloud_provider.aws",
                                  store.status()));
    return std::make_unique<ObjectTarget>(std::move(config), settings, *std::move(store));
  }

  ObjectTarget(Config config, const ObjectSettings& settings, std::shared_ptr<Store> store)
      : Target(std::move(config), settings.target),
        destination_{settings, std::move(store), {settings.keys, settings.format.extension()}} {}

  arrow::Result<std::unique_ptr<Sink>> CreateSink(Stream stream) override {
    if (!destination_.settings.object_per_stream) {
      return std::make_unique<ObjectSink>(std::move(stream), destination_);
    }
    WholeStream& whole = whole_streams_[stream.name];
    return std::make_unique<WholeStreamSink>(std::move(stream), destination_, whole);
  }

  arrow::Status Finish() override {
    for (auto& [name, whole] : whole_streams_) {
      if (!whole.object) continue;
      const std::string place = "stream '" + name + "'";
      ARROW_RETURN_NOT_OK(InContext(place, whole.object->Finish()));
      ARROW_RETURN_NOT_OK(InContext(place, Publish(*whole.object, *whole.tally)));
    }
    return arrow::Status::OK();
  }

 private:
  Destination destination_;
  std::map<std::string, WholeStream> whole_streams_;
};

}  // namespace

TargetDefinition ObjectTargetDefinition() {
  return {.name = "target-s3",
          .version = SAKIA_VERSION,
          .description = "Write Singer streams to S3 or a folder, as JSON, JSONL, CSV or Parquet.",
          .settings_schema = ObjectSettings::Schema(),
          .make = ObjectTarget::Make};
}

}  // namespace sakia
