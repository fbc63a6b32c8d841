// Settles how to reach a bucket: options beat the environment, which beats the profile.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include <arrow/result.h>

#include "sakia/store.h"
#include "store/retry.h"

namespace sakia::s3 {

struct Keys {
  std::string id{};
  std::string secret{};
  std::string session_token{};
};

struct Settings {
  std::string bucket;
  std::string bucket_url;  ///< A key goes after it and a slash. It holds no secret.
  std::string region;
  std::string profile;     ///< "default" unless one was named, in which case it exists.
  Keys keys;               ///< Empty if they are to come from the profile or a role.
  bool anonymous = false;  ///< Requests are not signed.
  bool requester_pays = false;
  std::string ca_file;
  Checksum checksum = Checksum::kMd5;  ///< Never `kAuto`.
  RetryPolicy retry;
  /// A request that moves no byte for this long has failed.
  std::chrono::seconds stall_timeout{30};
};

/// Sends no request. Every error is `ErrorKind::kConfig`, and repeats no value that may be a secret
/// typed in the wrong place.
arrow::Result<Settings> ResolveSettings(std::string_view bucket, const S3Options& options);

}  // namespace sakia::s3
