// A vendor's bucket as a store.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "sakia/store.h"
#include "store/bucket.h"
#include "store/retry.h"
#include "store/uploader.h"

namespace sakia {

/// `bucket_url` is such as `s3://lake`. `prefix` is empty or passes `CheckKey`.
std::shared_ptr<Store> NewRemoteStore(std::unique_ptr<Bucket> bucket, std::string_view bucket_url,
                                      std::string_view prefix, const UploadLimits& limits,
                                      const RetryPolicy& retry);

}  // namespace sakia
