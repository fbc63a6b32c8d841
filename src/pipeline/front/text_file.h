// Documents and SQL models, as editors save them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include <arrow/result.h>

namespace sakia::pipeline {

inline constexpr size_t kMaxTextFileBytes = size_t{1} << 20;

/// The file's text in UTF-8, with no byte-order mark and with line feeds for line ends. It may be
/// UTF-8, or UTF-16 with a mark, and may be a pipe.
arrow::Result<std::string> ReadTextFile(const std::filesystem::path& file);

}  // namespace sakia::pipeline
