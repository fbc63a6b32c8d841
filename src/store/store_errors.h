// The failures that every store reports in the same words. The caller adds the object's location.
#pragma once

#include <string_view>

#include <arrow/status.h>

#include "sakia/error.h"

namespace sakia {

inline arrow::Status NoSuchObject() { return Error(ErrorKind::kNotFound, "no such object"); }

inline arrow::Status ObjectExists() {
  return Error(ErrorKind::kAlreadyExists, "the object exists, and is left as it is");
}

inline arrow::Status ObjectChanged() {
  return arrow::Status::IOError("the object changed while it was being read; run again");
}

inline arrow::Status ObjectArchived() {
  return arrow::Status::IOError("the object is archived; restore it before reading it");
}

/// Adds the store's own words.
inline arrow::Status WithCause(const arrow::Status& status, std::string_view cause) {
  return status.WithMessage(status.message(), " (", cause, ")");
}

}  // namespace sakia
