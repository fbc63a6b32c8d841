// Reads what S3 says about objects and uploads.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "store/bucket.h"
#include "store/s3/http.h"

namespace sakia::s3 {

/// From the reply to ListObjectsV2. A damaged one is `ErrorKind::kTemporary`, never a short page.
arrow::Result<ListPage> ParseListing(const std::string& text);

/// From the reply to HEAD. The key is left empty.
arrow::Result<ObjectInfo> ParseObjectHeaders(const Reply& reply);

struct OpenUpload {
  std::string key;
  std::string id;
  std::chrono::microseconds age;  ///< At the reply's date, which is cut to the second.
};

/// From the reply to ListMultipartUploads.
arrow::Result<std::vector<OpenUpload>> ParseOpenUploads(const Reply& reply);

}  // namespace sakia::s3
