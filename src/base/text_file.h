// Settings, documents and SQL, as editors save them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include <arrow/result.h>

namespace sakia {

/// The file's text in UTF-8, with no byte-order mark and with line feeds for line ends. It may be
/// UTF-8, or UTF-16 with a mark, and may be a pipe. Errors name the file, and are
/// `ErrorKind::kConfig` once it could be read.
arrow::Result<std::string> ReadTextFile(const std::filesystem::path& file, size_t max_mib = 1);

}  // namespace sakia
