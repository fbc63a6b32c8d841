// The command line that every Singer target has.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "sakia/target.h"

namespace sakia {

struct TargetDefinition {
  std::string name;  ///< Such as `target-s3`; its environment variables start `TARGET_S3_`.
  std::string version;
  std::string description;
  std::string settings_schema;  ///< See `Config`.
  std::function<arrow::Result<std::unique_ptr<Target>>(Config)> make;
  std::vector<std::string> capabilities = {"about", "stream-maps", "schema-flattening", "batch",
                                           "validate-records"};
};

/// A `TargetDefinition::make` for a target that is constructed from its settings.
template <typename TargetType>
arrow::Result<std::unique_ptr<Target>> MakeTarget(Config config) {
  return std::make_unique<TargetType>(std::move(config));
}

enum class AboutFormat : uint8_t { kText, kJson, kMarkdown };

/// What `--version` and `--about` print.
std::string VersionText(const TargetDefinition& definition);
arrow::Result<std::string> AboutText(const TargetDefinition& definition, AboutFormat format);

/// All of a target's `main`: flags, settings, logging and signals. Returns the exit status.
/// `command` is what the user typed to get here, and `arguments` is what followed it.
int RunTargetCli(const TargetDefinition& definition, const std::string& command,
                 std::vector<std::string> arguments);

inline int RunTargetCli(const TargetDefinition& definition, int argc, char** argv) {
  return RunTargetCli(definition, definition.name, {argv + 1, argv + argc});
}

}  // namespace sakia
