// One object on its way into the store: rows, through a format, to a key.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include <arrow/result.h>

#include "sakia/format.h"
#include "sakia/store.h"

namespace sakia {

/// Leaves nothing behind unless it is committed.
class PendingObject {
 public:
  static arrow::Result<PendingObject> Create(Store& store, const std::string& key,
                                             const FormatOptions& format, WriteOptions options) {
    PendingObject object;
    options.content_type = format.content_type();
    ARROW_ASSIGN_OR_RAISE(object.output_, store.Create(key, options));
    ARROW_ASSIGN_OR_RAISE(object.writer_, FormatWriter::Make(format, object.output_));
    return object;
  }

  arrow::Status Write(Rows& rows) { return writer_->Write(rows); }

  /// Encodes what is left.
  arrow::Status Finish() { return std::exchange(writer_, nullptr)->Finish(); }

  /// After `Finish`. Returns the object's size, once it is durable.
  arrow::Result<int64_t> Commit() {
    ARROW_ASSIGN_OR_RAISE(const int64_t bytes, output_->Tell());
    ARROW_RETURN_NOT_OK(output_->Close());
    return bytes;
  }

 private:
  std::shared_ptr<ObjectWriter> output_;
  std::unique_ptr<FormatWriter> writer_;
};

}  // namespace sakia
