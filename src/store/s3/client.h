// Sends signed requests to one bucket.
#pragma once

#include <arrow/result.h>

#include "store/s3/credentials.h"
#include "store/s3/http.h"
#include "store/s3/message.h"
#include "store/s3/settings.h"

namespace sakia::s3 {

/// Stands in for the SDK's `S3Client`, which hashes each body with SHA-256 or frames it as
/// aws-chunked, and evaluates its endpoint rules for every request. Safe on any thread.
class Client {
 public:
  explicit Client(const Settings& settings);

  /// One attempt. It fails with `ErrorKind::kTemporary` if another may work.
  arrow::Result<Reply> Send(const Request& request);

  const Settings& settings() const { return settings_; }

 private:
  const Settings settings_;
  Credentials credentials_;
  HttpClient http_;
};

}  // namespace sakia::s3
