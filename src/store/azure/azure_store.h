// An Azure Blob Storage container as a store.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "sakia/store.h"
#include "store/location.h"

namespace sakia::azure {

/// The path is empty or passes `CheckKey`. Sends no request.
arrow::Result<std::shared_ptr<Store>> OpenStore(const Location& place, const StoreOptions& options);

}  // namespace sakia::azure
