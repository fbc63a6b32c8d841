// Variables from a `.env` file.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include <arrow/result.h>

namespace sakia {

/// The lines of `text` end in line feeds.
arrow::Result<std::map<std::string, std::string>> ParseDotEnv(std::string_view text);

/// Sets those that the process does not have yet. A missing file is no fault. An error is
/// `kConfig`, and gives the line but not its text. Not safe beside other threads.
arrow::Status LoadDotEnv(const std::filesystem::path& file);

}  // namespace sakia
