// An open file or folder of the local file system.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <utility>

#include <arrow/result.h>
#include <arrow/util/io_util.h>

#include "store/body.h"

namespace sakia {

/// "cannot `action` `path`: " and the text of `errno`.
arrow::Status FileError(std::string_view action, const std::filesystem::path& path);

/// A short, fresh, hidden name for a file that is not yet an object.
std::filesystem::path TemporaryName();

class File {
 public:
  /// `flags` are those of open(2).
  static arrow::Result<File> Open(std::filesystem::path path, int flags);
  /// A private file in the system's temporary folder that has no name, so a crash leaves nothing.
  static arrow::Result<File> OpenScratch();

  arrow::Status Append(const Body& body);
  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAll() const;
  /// Makes a file's bytes, or a folder's entries, survive a power cut.
  arrow::Status SyncAndClose();

  const std::filesystem::path& path() const { return path_; }

 private:
  File(std::filesystem::path path, int descriptor)
      : path_(std::move(path)), descriptor_(descriptor) {}

  std::filesystem::path path_;
  arrow::internal::FileDescriptor descriptor_;
};

}  // namespace sakia
