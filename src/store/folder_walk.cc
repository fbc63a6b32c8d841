#include "store/folder_walk.h"

#include <algorithm>
#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "sakia/log.h"
#include "store/file.h"
#include "store/key.h"

namespace sakia {
namespace {

namespace fs = std::filesystem;

/// Sorted, with a slash after each folder's name, which is how its keys sort.
arrow::Result<std::vector<std::string>> NamesIn(const fs::path& folder, std::string_view start) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::string name = entry->path().filename();
    if (!name.starts_with(start) || IsTemporaryName(name)) continue;
    std::error_code ignored;  // The walk meets it again, and reports it.
    names.push_back(entry->is_directory(ignored) ? name + "/" : std::move(name));
  }
  if (error) return arrow::Status::IOError("cannot list ", folder.native(), ": ", error.message());
  std::ranges::sort(names);
  return names;
}

struct Walk {
  /// `key` is empty or ends in a slash. Only the names that begin with `start` are visited.
  arrow::Status Folder(const std::string& key, const struct stat& info, std::string_view start) {
    const std::pair identity(info.st_dev, info.st_ino);
    if (std::ranges::count(open_folders, identity) > 0)
      return Skip(key, "it links to a folder above it");
    const auto names = NamesIn(root / key, start);
    if (!names.ok()) return visit(key, names.status());
    open_folders.push_back(identity);
    for (const std::string& name : *names) ARROW_RETURN_NOT_OK(Entry(key + name));
    open_folders.pop_back();
    return arrow::Status::OK();
  }

  arrow::Status Entry(std::string key) {
    const fs::path path = root / key;
    struct stat info{};
    if (stat(path.c_str(), &info) != 0) {
      const arrow::Status failure = FileError("read", path);
      const bool deleted_since = lstat(path.c_str(), &info) != 0 && errno == ENOENT;
      return deleted_since ? arrow::Status::OK() : visit(std::move(key), failure);
    }
    if (key.ends_with('/')) return recursive ? Folder(key, info, "") : visit(std::move(key), info);
    return S_ISREG(info.st_mode) ? visit(std::move(key), info)
                                 : Skip(key, "it is not a regular file");
  }

  arrow::Status Skip(const std::string& key, const std::string& reason) const {
    Log(LogLevel::kWarning, "skipped " + (root / key).native() + ": " + reason);
    return arrow::Status::OK();
  }

  const fs::path& root;
  const bool recursive;
  const FileVisitor& visit;
  std::vector<std::pair<dev_t, ino_t>> open_folders{};
};

}  // namespace

arrow::Status WalkFolder(const fs::path& root, const ListOptions& options,
                         const FileVisitor& visit) {
  const std::string key = options.prefix.substr(0, options.prefix.rfind('/') + 1);
  if (!key.empty()) ARROW_RETURN_NOT_OK(CheckKeyParts(key.substr(0, key.size() - 1)));
  const fs::path folder = root / key;
  struct stat info{};
  if (stat(folder.c_str(), &info) != 0) {
    return errno == ENOENT || errno == ENOTDIR ? arrow::Status::OK() : FileError("list", folder);
  }
  return Walk{root, options.recursive, visit}.Folder(key, info, options.prefix.substr(key.size()));
}

}  // namespace sakia
