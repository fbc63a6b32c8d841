// An S3 bucket as a store.
#pragma once

#include <memory>
#include <string_view>

#include "sakia/store.h"
#include "store/s3/settings.h"

namespace sakia::s3 {

/// `prefix` is empty or passes `CheckKey`. Sends no request.
std::shared_ptr<Store> OpenStore(const Settings& settings, std::string_view prefix,
                                 const StoreOptions& options = {});

}  // namespace sakia::s3
