// From what the user names on the command line to a plan.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <arrow/result.h>
#include <arrow/status.h>

#include "pipeline/front/yaml.h"
#include "pipeline/plan.h"

namespace sakia::pipeline {

/// What `sakia init` writes, and what the current folder means unless it is a Gojjam project.
inline constexpr std::string_view kUsualDocument = "pipeline.yaml";

/// Where a pipeline is defined, and the flags that change what it means.
struct DefinitionOptions {
  std::filesystem::path path = ".";  ///< A document, or the folder of a Gojjam project.
  bool no_checkpoint = false;

  // Gojjam's flags. An empty path is the usual file in the project's folder.
  std::filesystem::path sources_file{};
  std::filesystem::path sinks_file{};
  std::filesystem::path transform_file{};
  bool ingest_only = false;
  bool transform_only = false;
};

struct Definition {
  Plan plan;
  std::string api_version{};  ///< Empty for a Gojjam project.
  YamlNode document{};        ///< As it was written. It may hold secrets.
};

/// Connects to nothing, and reads no environment variable.
arrow::Result<Definition> ReadDefinition(const DefinitionOptions& options);

/// Takes each PostgreSQL sink's connection string from the environment.
arrow::Status ResolveConnections(Plan& plan);

}  // namespace sakia::pipeline
