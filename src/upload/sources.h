// Finds what the SOURCE arguments of `sakia put` stand for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <arrow/result.h>

namespace sakia {

struct Source {
  std::string path;  ///< `-` for stdin.
  std::string name;  ///< What a folder DEST gets appended.
  std::optional<int64_t> size{};
  arrow::Status unreadable{};  ///< For an entry of a folder, which fails alone.
};

struct Sources {
  /// Walks the folders. A path that does not exist is `ErrorKind::kConfig`.
  static arrow::Result<Sources> Find(const std::vector<std::string>& paths,
                                     const std::string& stdin_name);

  /// Fails if two sources have one name, since one would replace the other.
  arrow::Status CheckNamesDiffer() const;
  /// Unknown if one source's size is.
  std::optional<int64_t> TotalBytes() const;

  std::vector<Source> all;
  bool has_folder = false;
};

}  // namespace sakia
