#pragma once

#include <string_view>

namespace sakia {

/// The media type that a key's last extension stands for, in any case, or else
/// `application/octet-stream`.
std::string_view ContentTypeOf(std::string_view key);

}  // namespace sakia
