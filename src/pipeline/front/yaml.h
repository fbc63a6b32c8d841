// A YAML file as a tree of bounded size.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/result.h>

namespace sakia::pipeline {

struct YamlNode {
  enum class Kind : uint8_t { kNull, kScalar, kList, kMap };

  /// A map's member; null if there is none.
  const YamlNode* Find(std::string_view name) const;

  Kind kind = Kind::kNull;
  int line = 1;
  std::string key{};   ///< In a map.
  std::string text{};  ///< A scalar as it was written, so that a password `007` keeps its zeros.
  std::vector<YamlNode> children{};
};

/// Reads one document, and expands its aliases and `<<` keys. A repeated key is an error. Errors
/// give the file and the line, and quote no value, which may be a secret.
arrow::Result<YamlNode> ReadYamlFile(const std::filesystem::path& file);

}  // namespace sakia::pipeline
