// Settles how to reach a bucket: options beat the environment, which beats the profile.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/result.h>

#include "sakia/store.h"
#include "store/location.h"
#include "store/retry.h"

namespace sakia::s3 {

struct Keys {
  std::string id{};
  std::string secret{};
  std::string session_token{};
};

inline constexpr const char* kFirstRegion = "us-east-1";
/// For stores that have no use for a region.
inline constexpr const char* kAnyRegion = "auto";

struct Role {
  std::string arn;
  std::string external_id{};
  std::string session_name{};
  std::string duration_seconds{};
};

struct Settings {
  Vendor vendor = Vendor::kS3;
  std::string bucket;
  std::string bucket_url;  ///< A key goes after it and a slash. It holds no secret.
  bool custom_endpoint = false;
  Addressing addressing = Addressing::kAuto;
  std::string region;
  std::string profile;       ///< "default" unless one was named, in which case it exists.
  Keys keys;                 ///< Empty if they are to come from the profile or a role.
  std::string keys_profile;  ///< Where to look if `keys` is empty: `profile`, or its source.
  std::vector<Role> roles;   ///< Assumed in order, each with the keys of the one before.
  std::string sts_url;       ///< Set if there are roles. It ends in a slash.
  bool anonymous = false;    ///< Requests are not signed.
  bool requester_pays = false;
  std::string ca_file;
  Checksum checksum = Checksum::kMd5;  ///< Never `kAuto`.
  RetryPolicy retry;
  /// A request that moves no byte for this long has failed.
  std::chrono::seconds stall_timeout{30};
};

/// Sends no request. Every error is `ErrorKind::kConfig`, and repeats no value that may be a secret
/// typed in the wrong place.
arrow::Result<Settings> ResolveSettings(std::string_view bucket, const S3Options& given,
                                        Vendor vendor = Vendor::kS3);

bool IsRegion(std::string_view text);

}  // namespace sakia::s3
