// A hash that is the same on every machine and in every release.
#pragma once

#include <string>
#include <string_view>

namespace sakia::pipeline {

/// In lower-case hex digits.
std::string Sha256(std::string_view bytes);

}  // namespace sakia::pipeline
