// Gojjam projects: a file of sources, a file of sinks, and folders of SQL models.
#pragma once

#include <string_view>

#include <arrow/result.h>

#include "pipeline/front/definition.h"

namespace sakia::pipeline {

inline constexpr std::string_view kGojjamSourcesFile = "gojjam_ingest_sources.yml";

/// Each model becomes one flow. Starts DuckDB, whose parser says which source a model reads.
arrow::Result<Definition> ReadGojjamProject(const DefinitionOptions& options);

}  // namespace sakia::pipeline
