#include "store/file.h"

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sakia/uuid.h"

namespace sakia {

arrow::Status FileError(std::string_view action, const std::filesystem::path& path) {
  const std::string cause = std::generic_category().message(errno);
  return arrow::Status::IOError("cannot ", action, " ", path.native(), ": ", cause);
}

std::filesystem::path TemporaryName() { return ".sakia-" + NewUuid() + ".tmp"; }

bool IsTemporaryName(std::string_view name) {
  return name.starts_with(".sakia-") && name.ends_with(".tmp");
}

arrow::Result<File> File::Open(std::filesystem::path path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor < 0) return FileError("open", path);
  return File(std::move(path), descriptor);
}

arrow::Result<File> File::OpenScratch() {
  std::filesystem::path folder = arrow::internal::GetEnvVar("TMPDIR").ValueOr("");
  if (folder.empty()) folder = "/tmp";
  std::string path = folder / ".sakia-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return FileError("create a scratch file in", folder);
  unlink(path.c_str());
  return File(path, descriptor);
}

arrow::Status File::Append(const Body& body) {
  for (Bytes piece : body.pieces()) {
    while (!piece.empty()) {
      const ssize_t count = write(descriptor_.fd(), piece.data(), piece.size());
      if (count >= 0) {
        piece = piece.subspan(count);
      } else if (errno != EINTR) {
        return FileError("write", path_);
      }
    }
  }
  return arrow::Status::OK();
}

arrow::Status File::ReadAt(int64_t offset, std::span<uint8_t> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor_.fd(), bytes.data(), bytes.size(), offset);
    if (count == 0) return arrow::Status::IOError(path_.native(), " shrank while it was read");
    if (count > 0) {
      offset += count;
      bytes = bytes.subspan(count);
    } else if (errno != EINTR) {
      return FileError("read", path_);
    }
  }
  return arrow::Status::OK();
}

arrow::Result<std::shared_ptr<arrow::Buffer>> File::ReadAll() const {
  ARROW_ASSIGN_OR_RAISE(const struct stat info, Stat());
  ARROW_ASSIGN_OR_RAISE(auto buffer, arrow::AllocateBuffer(info.st_size));
  ARROW_RETURN_NOT_OK(ReadAt(0, buffer->mutable_span_as<uint8_t>()));
  return buffer;
}

arrow::Result<struct stat> File::Stat() const {
  struct stat info{};
  if (fstat(descriptor_.fd(), &info) != 0) return FileError("read", path_);
  return info;
}

arrow::Status File::SyncAndClose() {
  // EINVAL: the file system has no such operation, as some network ones for folders.
  if (fsync(descriptor_.fd()) != 0 && errno != EINVAL) return FileError("sync", path_);
  if (close(descriptor_.Detach()) != 0) return FileError("close", path_);
  return arrow::Status::OK();
}

}  // namespace sakia
