// The project that `sakia init` writes. It needs no server.
#pragma once

#include <filesystem>
#include <string_view>

#include <arrow/status.h>

namespace sakia::pipeline {

inline constexpr std::string_view kSampleDocument = "pipeline.yaml";

/// If one of its files exists, writes nothing and fails with `ErrorKind::kAlreadyExists`.
arrow::Status WriteSampleProject(const std::filesystem::path& folder);

}  // namespace sakia::pipeline
