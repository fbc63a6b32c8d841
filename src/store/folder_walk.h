// Visits the files below a local folder in the order in which a bucket lists keys.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include <arrow/result.h>
#include <sys/stat.h>

#include "sakia/store.h"

namespace sakia {

/// Gets a regular file, a folder that is not entered (its key ends in a slash), or the reason why
/// an entry cannot be read. A failure that it returns ends the walk.
using FileVisitor =
    std::function<arrow::Status(std::string key, const arrow::Result<struct stat>&)>;

/// Follows symbolic links. Leaves out unfinished objects, and with a warning pipes, sockets,
/// devices and links that lead back up the walk.
arrow::Status WalkFolder(const std::filesystem::path& root, const ListOptions& options,
                         const FileVisitor& visit);

}  // namespace sakia
