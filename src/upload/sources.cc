#include "upload/sources.h"

#include <filesystem>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <sys/stat.h>

#include "sakia/error.h"
#include "store/file.h"
#include "store/folder_walk.h"

namespace sakia {
namespace {

arrow::Status AddFolder(const std::filesystem::path& folder, std::vector<Source>& sources) {
  return WalkFolder(
      folder, {}, [&](const std::string& key, const arrow::Result<struct stat>& info) {
        sources.push_back({folder / key, key, info.ok() ? info->st_size : 0, info.status()});
        return arrow::Status::OK();
      });
}

}  // namespace

arrow::Result<Sources> Sources::Find(const std::vector<std::string>& paths,
                                     const std::string& stdin_name) {
  Sources sources;
  for (const std::string& path : paths) {
    struct stat info{};
    if (path == "-") {
      sources.all.push_back({path, stdin_name});
    } else if (stat(path.c_str(), &info) != 0) {
      if (path.contains("://")) {
        return Error(ErrorKind::kConfig, "a SOURCE is a local file, a folder or -, not a URL");
      }
      return MakeError(ErrorKind::kConfig, FileError("read", path).message());
    } else if (S_ISDIR(info.st_mode)) {
      sources.has_folder = true;
      ARROW_RETURN_NOT_OK(AddFolder(path, sources.all));
    } else {
      Source& source = sources.all.emplace_back(path, std::filesystem::path(path).filename());
      if (S_ISREG(info.st_mode)) source.size = info.st_size;
    }
  }
  return sources;
}

arrow::Status Sources::CheckNamesDiffer() const {
  std::unordered_map<std::string_view, std::string_view> paths;
  for (const Source& source : all) {
    const auto [first, is_new] = paths.emplace(source.name, source.path);
    if (is_new || !source.unreadable.ok()) continue;
    return Error(ErrorKind::kConfig, first->second, " and ", source.path,
                 " would both be stored as '", source.name, "'");
  }
  return arrow::Status::OK();
}

std::optional<int64_t> Sources::TotalBytes() const {
  int64_t total = 0;
  for (const Source& source : all) {
    if (!source.size) return std::nullopt;
    total += *source.size;
  }
  return total;
}

}  // namespace sakia
