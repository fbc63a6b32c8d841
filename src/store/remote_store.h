// A vendor's bucket as a store.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "sakia/store.h"
#include "store/bucket.h"
#include "store/location.h"
#include "store/retry.h"
#include "store/uploader.h"

namespace sakia {

struct RemoteOptions {
  Vendor vendor;
  std::string_view bucket;
  std::string_view prefix;  ///< Empty, or passes `CheckKey`.
  RetryPolicy retry{};
  int max_parts = UploadLimits().max_parts;
};

std::shared_ptr<Store> NewRemoteStore(std::unique_ptr<Bucket> bucket, const RemoteOptions& remote,
                                      const StoreOptions& options);

}  // namespace sakia
