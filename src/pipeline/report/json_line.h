#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace sakia::pipeline {

using Json = nlohmann::ordered_json;

/// With a line feed. A file's name need not be UTF-8; its other bytes become U+FFFD.
inline std::string JsonLine(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace sakia::pipeline
