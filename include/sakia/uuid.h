#pragma once

#include <string>

namespace sakia {

/// A fresh version 4 UUID, in lower case.
std::string NewUuid();

}  // namespace sakia
