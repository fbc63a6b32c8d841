// The failures that every store reports in the same words. The caller adds the object's location.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <arrow/status.h>

#include "sakia/error.h"

namespace sakia {

inline arrow::Status NoSuchObject() { return Error(ErrorKind::kNotFound, "no such object"); }

inline arrow::Status NoSuchBucket(std::string_view bucket) {
  return Error(ErrorKind::kNotFound, "the bucket '", bucket,
               "' does not exist; create it, or check its name and the endpoint");
}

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

/// Text from a server, made fit for one line of a log.
std::string QuoteServer(std::string text, std::vector<std::string_view> secrets = {});

bool IsTemporaryHttpStatus(int status);

}  // namespace sakia
