// Python source to a tree, with all refused that can be without a record.
#pragma once

#include <string_view>

#include "expression/syntax/node.h"

namespace sakia::expression {

/// The tree borrows from `source` and from `constants`. Each fault has an offset.
Node Parse(std::string_view source, Memory& constants);

}  // namespace sakia::expression
