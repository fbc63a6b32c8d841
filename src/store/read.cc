// The ways to read an object, all on top of `Store::ReadInto`.
#include <algorithm>
#include <atomic>
#include <utility>

#include <arrow/buffer.h>

#include "sakia/store.h"

namespace sakia {
namespace {

/// How much of a range lies within the object.
arrow::Result<int64_t> LengthWithin(const Store& store, const ObjectInfo& object, int64_t offset,
                                    int64_t length) {
  if (offset < 0 || length < 0 || offset > object.size) {
    return arrow::Status::IOError(store.Url(object.key), ": cannot read ", length, " bytes at ",
                                  offset, " from an object of ", object.size);
  }
  return std::min(length, object.size - offset);
}

class ObjectFile final : public arrow::io::RandomAccessFile {
 public:
  ObjectFile(std::shared_ptr<Store> store, ObjectInfo object)
      : store_(std::move(store)), object_(std::move(object)) {}

  using RandomAccessFile::ReadAt;
  arrow::Result<int64_t> ReadAt(int64_t offset, int64_t length, bool allow_short_read,
                                void* out) override {
    ARROW_ASSIGN_OR_RAISE(length, Length(offset, length, allow_short_read));
    ARROW_RETURN_NOT_OK(store_->ReadInto(
        object_, offset, {static_cast<uint8_t*>(out), static_cast<size_t>(length)}));
    return length;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(int64_t offset, int64_t length,
                                                       bool allow_short_read) override {
    ARROW_ASSIGN_OR_RAISE(length, Length(offset, length, allow_short_read));
    return store_->Read(object_, offset, length);
  }

  arrow::Result<int64_t> ReadAt(int64_t offset, int64_t length, void* out) override {
    return ReadAt(offset, length, true, out);
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(int64_t offset, int64_t length) override {
    return ReadAt(offset, length, true);
  }

  arrow::Result<int64_t> Read(int64_t length, void* out) override {
    ARROW_ASSIGN_OR_RAISE(length, ReadAt(position_, length, out));
    position_ += length;
    return length;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t length) override {
    ARROW_ASSIGN_OR_RAISE(auto buffer, ReadAt(position_, length));
    position_ += buffer->size();
    return buffer;
  }

  arrow::Status Seek(int64_t position) override {
    ARROW_RETURN_NOT_OK(Length(position, 0, true));
    position_ = position;
    return arrow::Status::OK();
  }

  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Result<int64_t> GetSize() override { return object_.size; }
  bool closed() const override { return closed_; }

  arrow::Status Close() override {
    closed_ = true;
    return arrow::Status::OK();
  }

 private:
  arrow::Result<int64_t> Length(int64_t offset, int64_t length, bool allow_short_read) const {
    ARROW_ASSIGN_OR_RAISE(const int64_t within, LengthWithin(*store_, object_, offset, length));
    if (within == length || allow_short_read) return within;
    return arrow::Status::IOError(store_->Url(object_.key), " ends before byte ", offset + length);
  }

  const std::shared_ptr<Store> store_;
  const ObjectInfo object_;
  int64_t position_ = 0;
  std::atomic<bool> closed_ = false;
};

}  // namespace

arrow::Result<std::shared_ptr<arrow::Buffer>> Store::Read(const ObjectInfo& object, int64_t offset,
                                                          int64_t length) {
  ARROW_ASSIGN_OR_RAISE(length, LengthWithin(*this, object, offset, length));
  ARROW_ASSIGN_OR_RAISE(auto buffer, arrow::AllocateBuffer(length));
  ARROW_RETURN_NOT_OK(ReadInto(object, offset, buffer->mutable_span_as<uint8_t>()));
  return buffer;
}

arrow::Result<std::shared_ptr<arrow::Buffer>> Store::Read(const ObjectInfo& object) {
  return Read(object, 0, object.size);
}

arrow::Result<std::shared_ptr<arrow::Buffer>> Store::Read(const std::string& key) {
  ARROW_ASSIGN_OR_RAISE(const ObjectInfo object, Stat(key));
  return Read(object);
}

std::shared_ptr<arrow::io::RandomAccessFile> OpenObject(std::shared_ptr<Store> store,
                                                        ObjectInfo object) {
  return std::make_shared<ObjectFile>(std::move(store), std::move(object));
}

}  // namespace sakia
