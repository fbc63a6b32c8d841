// The life cycle that every ObjectWriter shares: open, then published or discarded.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include <arrow/buffer.h>

#include "sakia/store.h"
#include "store/body.h"

namespace sakia {

/// Once an object is discarded, every later `Write` and `Close` fails, so that a caller who missed
/// one error cannot publish an object with a hole or take it for stored.
/// A subclass calls `Abandon()` in its destructor.
class AtomicWriter : public ObjectWriter {
 public:
  using ObjectWriter::Write;
  arrow::Status Write(const void* data, int64_t size) final;
  arrow::Status Write(const std::shared_ptr<arrow::Buffer>& buffer) final;
  arrow::Status Close() final;
  arrow::Status Abort() final;
  arrow::Result<int64_t> Tell() const final { return position_; }
  bool closed() const final { return closed_; }

 protected:
  explicit AtomicWriter(std::string url) : url_(std::move(url)) {}

  /// Discards the object, unless it is closed.
  void Abandon();
  const std::string& url() const { return url_; }

 private:
  /// `owner`, unless it is null, keeps `bytes` alive and unchanged.
  virtual arrow::Status Append(Bytes bytes, const std::shared_ptr<arrow::Buffer>& owner) = 0;
  virtual arrow::Status Publish() = 0;
  /// Called once at most, and never after `Publish` succeeded.
  virtual void Discard() = 0;

  arrow::Status WriteBytes(Bytes bytes, const std::shared_ptr<arrow::Buffer>& owner);
  arrow::Status DiscardIfFailed(arrow::Status status);

  const std::string url_;
  int64_t position_ = 0;
  bool closed_ = false;
  arrow::Status failure_;
};

}  // namespace sakia
