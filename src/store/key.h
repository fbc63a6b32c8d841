#pragma once

#include <string_view>

#include <arrow/status.h>

namespace sakia {

/// `CheckKey` without the limit on length: the key, read as a path, stays below its folder.
arrow::Status CheckKeyParts(std::string_view key);

}  // namespace sakia
