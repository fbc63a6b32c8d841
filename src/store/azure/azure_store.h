// An Azure Blob Storage container as a store.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "sakia/store.h"

namespace sakia::azure {

/// `prefix` is empty or passes `CheckKey`. Sends no request.
arrow::Result<std::shared_ptr<Store>> OpenStore(const std::string& container,
                                                std::string_view prefix,
                                                const StoreOptions& options);

}  // namespace sakia::azure
