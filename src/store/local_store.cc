#include "store/local_store.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <string>
#include <system_error>
#include <unordered_set>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sakia/error.h"
#include "sakia/log.h"
#include "store/atomic_writer.h"
#include "store/file.h"

namespace sakia {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kMinWriteBytes = 64 << 10;
constexpr size_t kMaxRememberedFolders = 4096;

bool IsFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

/// The deepest part of an absolute path that exists.
fs::path ExistingPartOf(fs::path path) {
  while (access(path.c_str(), F_OK) != 0 && errno == ENOENT) path = path.parent_path();
  return path;
}

arrow::Status SyncFolder(const fs::path& folder) {
  ARROW_ASSIGN_OR_RAISE(File file, File::Open(folder, O_RDONLY | O_DIRECTORY));
  return file.SyncAndClose();
}

/// Creates folders that survive a power cut. Safe on any thread.
class FolderMaker {
 public:
  /// A folder that exists has its parent synced too, the first time: another thread or process may
  /// have just created it, and not synced yet.
  arrow::Status Make(const fs::path& folder) {
    if (!folder.has_relative_path()) return arrow::Status::OK();
    const bool exists = IsFolder(folder);
    if (exists && IsDurable(folder)) return arrow::Status::OK();
    const fs::path parent = folder.parent_path();
    ARROW_RETURN_NOT_OK(Make(parent));
    if (!exists && mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST) {
      return FileError("create the folder", folder);
    }
    // No writer like us has added to a parent that is closed to us, such as /home.
    if (!exists || access(parent.c_str(), R_OK | W_OK) == 0) {
      ARROW_RETURN_NOT_OK(SyncFolder(parent));
    }
    std::scoped_lock lock(mutex_);
    if (durable_.size() == kMaxRememberedFolders) durable_.clear();
    durable_.insert(folder.native());
    return arrow::Status::OK();
  }

 private:
  bool IsDurable(const fs::path& folder) {
    std::scoped_lock lock(mutex_);
    return durable_.contains(folder.native());
  }

  std::mutex mutex_;
  std::unordered_set<std::string> durable_;
};

class LocalWriter final : public AtomicWriter {
 public:
  LocalWriter(const fs::path& path, File temporary, std::shared_ptr<FolderMaker> folders)
      : AtomicWriter(path.native()),
        temporary_(std::move(temporary)),
        folders_(std::move(folders)) {}
  ~LocalWriter() override { Abandon(); }

 private:
  arrow::Status Append(Bytes bytes, const std::shared_ptr<arrow::Buffer>& owner) override {
    if (pending_.size() + std::ssize(bytes) < kMinWriteBytes) return pending_.Append(bytes, owner);
    // The bytes are written before this call returns, so they need no owner and no copy.
    ARROW_RETURN_NOT_OK(pending_.Append(bytes, arrow::Buffer::Wrap(bytes.data(), bytes.size())));
    return InContext(url(), temporary_.Append(std::exchange(pending_, {})));
  }

  arrow::Status Publish() override { return InContext(url(), MoveIntoPlace()); }

  arrow::Status MoveIntoPlace() {
    const fs::path folder = fs::path(url()).parent_path();
    ARROW_RETURN_NOT_OK(temporary_.Append(std::exchange(pending_, {})));
    ARROW_RETURN_NOT_OK(temporary_.SyncAndClose());
    ARROW_RETURN_NOT_OK(folders_->Make(folder));
    if (std::rename(temporary_.path().c_str(), url().c_str()) != 0) {
      return FileError("move the object into", folder);
    }
    return SyncFolder(folder);
  }

  void Discard() override {
    if (unlink(temporary_.path().c_str()) != 0 && errno != ENOENT) {
      Log(LogLevel::kWarning, FileError("remove", temporary_.path()).message());
    }
  }

  File temporary_;
  const std::shared_ptr<FolderMaker> folders_;
  Body pending_;
};

class LocalStore final : public Store {
 public:
  explicit LocalStore(fs::path root) : root_(std::move(root)) {}

  arrow::Result<std::shared_ptr<ObjectWriter>> Create(const std::string& key,
                                                      const WriteOptions& /*options*/) override {
    ARROW_RETURN_NOT_OK(CheckKey(key));
    const fs::path path = root_ / key;
    // Missing folders are created at Close, so that an abort leaves none. Until then the file lies
    // in the nearest one that exists, which is on the same file system.
    auto temporary = File::Open(ExistingPartOf(path.parent_path()) / TemporaryName(),
                                O_WRONLY | O_CREAT | O_EXCL);
    ARROW_RETURN_NOT_OK(InContext(path.native(), temporary.status()));
    return std::make_shared<LocalWriter>(path, *std::move(temporary), folders_);
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(const std::string& key) override {
    ARROW_RETURN_NOT_OK(CheckKey(key));
    const fs::path path = root_ / key;
    std::error_code ignored;  // Opening the file reports it.
    const fs::file_type type = fs::status(path, ignored).type();
    if (type == fs::file_type::not_found || type == fs::file_type::directory) {
      return Error(ErrorKind::kNotFound, path.native(), ": no such object");
    }
    ARROW_ASSIGN_OR_RAISE(const File file, File::Open(path, O_RDONLY));
    return file.ReadAll();
  }

  std::string Url(std::string_view key) const override { return root_ / key; }

 private:
  const fs::path root_;
  const std::shared_ptr<FolderMaker> folders_ = std::make_shared<FolderMaker>();
};

}  // namespace

arrow::Result<std::shared_ptr<Store>> OpenLocalStore(std::string_view folder) {
  std::error_code error;
  fs::path root = fs::absolute(folder, error);
  if (error) return arrow::Status::IOError("cannot resolve ", folder, ": ", error.message());
  if (fs::exists(root, error) && !IsFolder(root)) {
    return Error(ErrorKind::kConfig, root.native(), " is not a folder");
  }
  return std::make_shared<LocalStore>(std::move(root));
}

}  // namespace sakia
