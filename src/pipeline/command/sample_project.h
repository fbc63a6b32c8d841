// The project that `sakia init` writes. It needs no server.
#pragma once

#include <filesystem>

#include <arrow/status.h>

namespace sakia::pipeline {

/// If one of its files exists, writes nothing and fails with `ErrorKind::kAlreadyExists`.
arrow::Status WriteSampleProject(const std::filesystem::path& folder);

}  // namespace sakia::pipeline
