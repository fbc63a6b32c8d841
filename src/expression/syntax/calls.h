// Matching a call to the builtins that it can mean.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "expression/syntax/node.h"

namespace sakia::expression {

/// Whether a function's dotted name is `path`, or starts with its parts.
bool LeadsToFunction(std::string_view path);

/// `keywords` has an entry for each argument, empty for one passed by position. Fails unless
/// there is an overload.
std::vector<Overload> FindOverloads(Syntax call, std::string_view name,
                                    std::span<const std::string_view> keywords, size_t offset);

}  // namespace sakia::expression
