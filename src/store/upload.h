// What a vendor supplies to store one object. The Uploader decides which calls to make.
#pragma once

#include <arrow/result.h>
#include <arrow/status.h>

#include "store/body.h"

namespace sakia {

/// Each call is one attempt and is safe to repeat. It fails with `ErrorKind::kTemporary` if
/// another attempt may work, and leaves the object's location out of its message.
class Upload {
 public:
  virtual ~Upload() = default;

  /// Stores the whole object. No other call goes with it.
  virtual arrow::Status Put(const Body& body) = 0;

  virtual arrow::Status Begin() = 0;
  /// Parts count from 1. Several are sent at once, in any order.
  virtual arrow::Status PutPart(int number, const Body& body) = 0;
  /// Publishes the parts as the object.
  virtual arrow::Status Complete() = 0;
  /// Whether the object that now has the key came from this upload.
  virtual arrow::Result<bool> IsPublished() = 0;
  /// Drops the parts. An upload that is already gone is no error.
  virtual arrow::Status Abort() = 0;
  /// Drops what any `Begin` whose reply was lost has left in the store.
  virtual arrow::Status AbortUnanswered() { return arrow::Status::OK(); }
};

}  // namespace sakia
