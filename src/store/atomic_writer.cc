#include "store/atomic_writer.h"

namespace sakia {

arrow::Status AtomicWriter::Write(const void* data, int64_t size) {
  return WriteBytes({static_cast<const uint8_t*>(data), static_cast<size_t>(size)}, nullptr);
}

arrow::Status AtomicWriter::Write(const std::shared_ptr<arrow::Buffer>& buffer) {
  return WriteBytes(BytesOf(*buffer), buffer);
}

arrow::Status AtomicWriter::Close() {
  if (closed_) return failure_;
  closed_ = true;
  return DiscardIfFailed(Publish());
}

arrow::Status AtomicWriter::Abort() {
  Abandon();
  return arrow::Status::OK();
}

void AtomicWriter::Abandon() {
  if (closed_) return;
  failure_ = DiscardIfFailed(arrow::Status::Cancelled("the write of ", url_, " was aborted"));
}

arrow::Status AtomicWriter::WriteBytes(Bytes bytes, const std::shared_ptr<arrow::Buffer>& owner) {
  ARROW_RETURN_NOT_OK(failure_);
  if (closed_) return arrow::Status::Invalid("cannot write to ", url_, " after closing it");
  position_ += std::ssize(bytes);
  return DiscardIfFailed(Append(bytes, owner));
}

arrow::Status AtomicWriter::DiscardIfFailed(arrow::Status status) {
  if (!status.ok()) {
    closed_ = true;
    failure_ = status;
    Discard();
  }
  return status;
}

}  // namespace sakia
