// Pipeline documents: our own, and Pramen's.
#pragma once

#include <filesystem>

#include <arrow/result.h>

#include "pipeline/front/definition.h"

namespace sakia::pipeline {

arrow::Result<Definition> ReadDocument(const std::filesystem::path& file);

}  // namespace sakia::pipeline
