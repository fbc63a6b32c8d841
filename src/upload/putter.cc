#include <algorithm>
#include <system_error>

#include <arrow/buffer.h>
#include <arrow/io/memory.h>

#include "base/allocator.h"
#include "sakia/error.h"
#include "sakia/put.h"
#include "store/environment.h"
#include "store/location.h"
#include "store/store_errors.h"
#include "upload/content_type.h"

namespace sakia {
namespace {

/// Small enough for the heap to reuse, so that a long stream touches no fresh pages.
constexpr int64_t kChunkBytes = 1 << 20;

/// Gives fewer than `wanted` bytes only at the end of the stream.
arrow::Result<std::shared_ptr<arrow::Buffer>> ReadChunk(arrow::io::InputStream& stream,
                                                        int64_t wanted) {
  ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Buffer> chunk,
                        arrow::AllocateBuffer(wanted, kHeapAlignment));
  int64_t size = 0;
  for (int64_t count = 1; count > 0 && size < wanted; size += count) {
    ARROW_ASSIGN_OR_RAISE(count, stream.Read(wanted - size, chunk->mutable_data() + size));
  }
  return arrow::SliceBuffer(chunk, 0, size);
}

}  // namespace

arrow::Status PutOptions::SetDestination(std::string_view location) {
  ARROW_ASSIGN_OR_RAISE(const Location place, Location::Parse(location));
  const std::filesystem::path path = place.path;
  if (place.vendor != Vendor::kLocal) {
    root = BucketUrl(place.vendor, place.bucket);
    key = place.path;
  } else if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    root = path;
    key = "";
  } else {
    root = path.has_parent_path() ? path.parent_path() : ".";
    key = path.filename();
  }
  return arrow::Status::OK();
}

arrow::Result<Putter> Putter::Make(PutOptions options) {
  std::string_view key = options.key;
  if (key.ends_with('/')) key.remove_suffix(1);
  if (const arrow::Status status = CheckKey(key); !options.key.empty() && !status.ok()) {
    return MakeError(ErrorKind::kConfig, status.message());
  }
  ARROW_RETURN_NOT_OK(CheckWriteOptions(options.root, options.write));
  ARROW_ASSIGN_OR_RAISE(auto store, OpenStore(options.root, options.store));
  return Putter(std::move(options), std::move(store));
}

arrow::Result<Placement> Putter::Put(const TextRecord& record) const {
  ARROW_ASSIGN_OR_RAISE(Placement placement, PlaceText(record));
  ARROW_RETURN_NOT_OK(Write(placement, record.value));
  return placement;
}

arrow::Result<Placement> Putter::Put(arrow::io::InputStream& stream, std::string_view name) const {
  ARROW_ASSIGN_OR_RAISE(Placement placement, PlaceStream(name));
  ARROW_RETURN_NOT_OK(Write(placement, stream));
  return placement;
}

arrow::Result<Placement> Putter::PlaceText(const TextRecord& record) const {
  return Place(
      options_.key_is_folder() ? options_.key + record.name : FirstSet({record.name, options_.key}),
      record.content_type);
}

arrow::Result<Placement> Putter::PlaceStream(std::string_view name) const {
  return Place(options_.key_is_folder() ? options_.key + std::string(name) : options_.key, "");
}

arrow::Result<Placement> Putter::Place(std::string key, const std::string& own_content_type) const {
  if (key.empty() || key.ends_with('/')) {
    return arrow::Status::Invalid(store_->Url(key),
                                  " is a folder, and the object has no name to append");
  }
  ARROW_RETURN_NOT_OK(CheckKey(key));
  Placement placement{.key = "",
                      .url = store_->Url(key),
                      .content_type = FirstSet({options_.write.content_type, own_content_type,
                                                std::string(ContentTypeOf(key))})};
  placement.key = std::move(key);
  // A wrong type here is the record's fault, not the configuration's.
  const arrow::Status status = CheckWriteOptions(options_.root, {placement.content_type});
  if (!status.ok()) return arrow::Status::Invalid(status.message());
  return placement;
}

arrow::Result<int64_t> Putter::Write(const Placement& placement, std::string_view text) const {
  arrow::io::BufferReader stream(std::make_shared<arrow::Buffer>(text));
  return Write(placement, stream, std::ssize(text));
}

arrow::Result<int64_t> Putter::Write(const Placement& placement, arrow::io::InputStream& stream,
                                     std::optional<int64_t> expected_bytes) const {
  WriteOptions options = options_.write;
  options.content_type = placement.content_type;
  options.expected_bytes = expected_bytes;
  if (options.if_exists == IfExists::kRefuse) ARROW_RETURN_NOT_OK(CheckAbsent(placement));
  ARROW_ASSIGN_OR_RAISE(const auto writer, store_->Create(placement.key, options));
  // One byte more than expected shows the end without a second chunk.
  int64_t wanted =
      std::clamp<int64_t>(expected_bytes.value_or(kChunkBytes), 0, kChunkBytes - 1) + 1;
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const auto chunk, ReadChunk(stream, wanted));
    ARROW_RETURN_NOT_OK(writer->Write(chunk));
    if (chunk->size() < wanted) break;
    wanted = kChunkBytes;
  }
  ARROW_RETURN_NOT_OK(writer->Close());
  return writer->Tell();
}

// The write's own condition decides. This look saves a long upload, and guards the stores that
// ignore the condition; one who may only write goes on without it.
arrow::Status Putter::CheckAbsent(const Placement& placement) const {
  const arrow::Status look = store_->Stat(placement.key).status();
  if (look.ok())
    return InContext(placement.url, WithCause(ObjectExists(), "412 Precondition Failed"));
  return KindOf(look) == ErrorKind::kTemporary ? look : arrow::Status::OK();
}

}  // namespace sakia
