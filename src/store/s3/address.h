// The URLs of a bucket and of STS. Every error is `ErrorKind::kConfig`, and repeats no endpoint.
#pragma once

#include <string>

#include <arrow/result.h>

#include "store/s3/settings.h"

namespace sakia::s3 {

struct BucketAddress {
  std::string url;
  bool on_aws;
};

arrow::Result<BucketAddress> AddressAtEndpoint(const Settings& settings,
                                               const std::string& endpoint);
arrow::Result<BucketAddress> AddressOnAws(const Settings& settings, const std::string& region);

/// Ends in a slash. An empty `endpoint` means AWS's own in `region`.
arrow::Result<std::string> StsUrl(const std::string& endpoint, const std::string& region);

}  // namespace sakia::s3
