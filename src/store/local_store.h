// A local folder as a store: objects appear by sync and rename.
#pragma once

#include <memory>
#include <string_view>

#include "sakia/store.h"

namespace sakia {

/// `folder` need not exist; it is created with the first object.
arrow::Result<std::shared_ptr<Store>> OpenLocalStore(std::string_view folder);

}  // namespace sakia
