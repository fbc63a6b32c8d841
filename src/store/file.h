// An open file or folder of the local file system.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <utility>

#include <arrow/result.h>
#include <arrow/util/io_util.h>
#include <sys/stat.h>

#include "store/body.h"

namespace sakia {

/// "cannot `action` `path`: " and the text of `errno`.
arrow::Status FileError(std::string_view action, const std::filesystem::path& path);

/// A short, fresh, hidden name for a file that is not yet an object.
std::filesystem::path TemporaryName();
bool IsTemporaryName(std::string_view name);

class File {
 public:
  /// `flags` are those of open(2).
  static arrow::Result<File> Open(std::filesystem::path path, int flags);
  /// A private file in the system's temporary folder that has no name, so a crash leaves nothing.
  static arrow::Result<File> OpenScratch();

  arrow::Status Append(const Body& body);
  /// Fails if the file ends before `bytes` is full. Safe on any thread.
  arrow::Status ReadAt(int64_t offset, std::span<uint8_t> bytes) const;
  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAll() const;
  arrow::Result<struct stat> Stat() const;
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
