// Sends signed requests to one bucket.
#pragma once

#include <mutex>
#include <string>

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

  /// One attempt, which follows a bucket to its region and replaces expired keys.
  /// It fails with `ErrorKind::kTemporary` if another may work.
  arrow::Result<Reply> Send(const Request& request);

  const Settings& settings() const { return settings_; }

 private:
  struct Place {
    std::string region;
    std::string url;
  };

  arrow::Result<Reply> Exchange(const Request& request, const Place& place, const Keys& keys);
  /// Changes `place`, and that of later requests, if `reply` shows the bucket to be elsewhere.
  bool FollowRegion(const Reply& reply, const Keys& keys, Place& place);

  const Settings settings_;
  Credentials credentials_;
  HttpClient http_;
  std::mutex mutex_;  ///< Guards `place_`.
  Place place_;
};

}  // namespace sakia::s3
