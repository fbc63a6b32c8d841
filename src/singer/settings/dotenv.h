// Variables from a `.env` file.
#pragma once

#include <filesystem>

#include <arrow/status.h>

namespace sakia {

/// Sets those that the process does not have yet. A missing file is no fault. An error is
/// `kConfig`, and gives the line but not its text. Not safe beside other threads.
arrow::Status LoadDotEnv(const std::filesystem::path& file);

}  // namespace sakia
