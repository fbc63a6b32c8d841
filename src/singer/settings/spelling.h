// Points out names that were probably meant to be others.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sakia {

/// Silent if `name` is known, or is near to none that is. `kind` says what it names.
void WarnIfMisspelled(std::string_view kind, const std::string& name,
                      const std::vector<std::string>& known);

}  // namespace sakia
