// The two YAML files of a Gojjam project. As in Gojjam, unknown keys are ignored.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <arrow/result.h>
#include <arrow/status.h>

#include "pipeline/plan.h"

namespace sakia::pipeline {

struct GojjamSource {
  std::string name;
  /// An error matters only once a model reads this source.
  arrow::Result<SourcePlan> plan;
};

struct GojjamSink {
  std::filesystem::path model_folder;
  SinkPlan plan;  ///< Lacks what depends on the model: `from`, and the table's name.
};

/// In file order. Of two with one name, only the later is kept.
arrow::Result<std::vector<GojjamSource>> ReadGojjamSources(const std::filesystem::path& file);
arrow::Result<std::vector<GojjamSink>> ReadGojjamSinks(const std::filesystem::path& file);

}  // namespace sakia::pipeline
