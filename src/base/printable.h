#pragma once

#include <string>
#include <string_view>

namespace sakia {

/// On one line, and with no character that a terminal would obey.
std::string Printable(std::string_view text);

}  // namespace sakia
