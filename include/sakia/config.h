// A target's settings, checked against their JSON Schema.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/result.h>

namespace sakia {

/// Cheap to copy. Errors are `ErrorKind::kConfig`, name the setting and never quote its value.
///
/// `schema` is JSON Schema text with `properties`; the settings that every target has join it.
/// A setting is named by its path, such as `format.format_type`. One that is absent or null reads
/// as its `default` in the schema, but that an explicit null turns a boolean off.
class Config {
 public:
  static arrow::Result<Config> FromJson(std::string_view json, std::string_view schema);

  /// A later file replaces whole top-level settings of an earlier one.
  static arrow::Result<Config> FromFiles(const std::vector<std::filesystem::path>& files,
                                         std::string_view schema);

  /// Whether the setting is given, and is not null, `{}` or `[]`.
  bool Has(std::string_view path) const;

  bool Boolean(std::string_view path) const;
  std::optional<int64_t> Integer(std::string_view path) const;
  std::optional<double> Number(std::string_view path) const;
  /// Empty if there is none.
  std::string String(std::string_view path) const;
  std::vector<std::string> Strings(std::string_view path) const;
  /// The members of an object whose values are strings.
  std::map<std::string, std::string> Members(std::string_view path) const;

 private:
  class Impl;
  explicit Config(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<const Impl> impl_;
};

}  // namespace sakia
