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
#include "store/folder_walk.h"
#include "store/key.h"
#include "store/store_errors.h"
#include "store/write_options.h"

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

/// As rename(2), but fails with EEXIST if `to` exists.
int RenameUnlessTaken(const char* from, const char* to) noexcept {
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return 0;
  // NFS has no such flag, but it has links.
  if (errno != EINVAL || link(from, to) != 0) return -1;
  return unlink(from);
}

ObjectInfo InfoOf(std::string key, const struct stat& info) {
  using std::chrono::nanoseconds;
  const nanoseconds time =
      std::chrono::seconds(info.st_mtim.tv_sec) + nanoseconds(info.st_mtim.tv_nsec);
  return {.key = std::move(key),
          .size = info.st_size,
          .etag = std::to_string(time.count()),
          .modified = std::chrono::floor<std::chrono::milliseconds>(
              std::chrono::sys_time<nanoseconds>(time))};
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
  LocalWriter(const fs::path& path, File temporary, IfExists if_exists,
              std::shared_ptr<FolderMaker> folders)
      : AtomicWriter(path.native()),
        temporary_(std::move(temporary)),
        if_exists_(if_exists),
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
    const auto move = if_exists_ == IfExists::kRefuse ? RenameUnlessTaken : std::rename;
    if (move(temporary_.path().c_str(), url().c_str()) != 0) {
      if (errno == EEXIST && if_exists_ == IfExists::kRefuse) return ObjectExists();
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
  const IfExists if_exists_;
  const std::shared_ptr<FolderMaker> folders_;
  Body pending_;
};

class LocalStore final : public Store {
 public:
  explicit LocalStore(fs::path root) : root_(std::move(root)) {}

  arrow::Result<std::shared_ptr<ObjectWriter>> Create(const std::string& key,
                                                      const WriteOptions& options) override {
    ARROW_RETURN_NOT_OK(CheckKey(key));
    ARROW_RETURN_NOT_OK(ResolveWriteOptions(Vendor::kLocal, options));
    const fs::path path = root_ / key;
    // Missing folders are created at Close, so that an abort leaves none. Until then the file lies
    // in the nearest one that exists, which is on the same file system.
    auto temporary = File::Open(ExistingPartOf(path.parent_path()) / TemporaryName(),
                                O_WRONLY | O_CREAT | O_EXCL);
    ARROW_RETURN_NOT_OK(InContext(path.native(), temporary.status()));
    return std::make_shared<LocalWriter>(path, *std::move(temporary), options.if_exists, folders_);
  }

  arrow::Status List(const ListOptions& options, const ObjectVisitor& visit) override {
    return WalkFolder(root_, options, [&](std::string key, const arrow::Result<struct stat>& info) {
      ARROW_RETURN_NOT_OK(info);
      if (S_ISDIR(info->st_mode)) return visit({.key = std::move(key), .is_folder = true});
      return visit(InfoOf(std::move(key), *info));
    });
  }

  arrow::Result<ObjectInfo> Stat(const std::string& key) override {
    ARROW_RETURN_NOT_OK(CheckKeyParts(key));
    const fs::path path = root_ / key;
    struct stat info{};
    if (stat(path.c_str(), &info) != 0 && errno != ENOENT && errno != ENOTDIR) {
      return FileError("read", path);
    }
    if (!S_ISREG(info.st_mode)) return InContext(path.native(), NoSuchObject());
    return InfoOf(key, info);
  }

  arrow::Status ReadInto(const ObjectInfo& object, int64_t offset,
                         std::span<uint8_t> bytes) override {
    ARROW_RETURN_NOT_OK(CheckKeyParts(object.key));
    const auto file = File::Open(root_ / object.key, O_RDONLY | O_NONBLOCK);
    if (!file.ok()) return Stat(object.key).status() & file.status();
    arrow::Status read = file->ReadAt(offset, bytes);
    // A write moves the file's time before it changes a byte, so one look afterwards is enough.
    ARROW_ASSIGN_OR_RAISE(const struct stat info, file->Stat());
    if (info.st_size == object.size && InfoOf("", info).etag == object.etag) return read;
    return InContext(Url(object.key), ObjectChanged());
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
