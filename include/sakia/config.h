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

/// Where settings come from. Each source replaces whole top-level settings of those above it.
struct ConfigSources {
  std::vector<std::filesystem::path> files{};
  std::string json{};  ///< The text of an object.
  /// If not empty, such as `target-s3`: the variables `TARGET_S3_*`, of which nested ones replace
  /// only what they name. `./.env` is first read into the environment, so start no thread before.
  std::string environment_of{};
  bool validate = true;
};

/// Cheap to copy. Errors are `ErrorKind::kConfig`, name the setting and never quote its value.
///
/// `schema` is JSON Schema text with `properties`; the settings that every target has join it.
/// A setting is named by its path, such as `format.format_type`. One that is absent or null reads
/// as its `default` in the schema, but that an explicit null turns a boolean off.
class Config {
 public:
  /// Warns of each unknown setting whose name is close to a known one.
  static arrow::Result<Config> Load(const ConfigSources& sources, std::string_view schema);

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
  /// Any setting, as JSON text.
  std::string Json(std::string_view path) const;

 private:
  class Impl;
  explicit Config(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<const Impl> impl_;
};

}  // namespace sakia
