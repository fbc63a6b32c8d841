#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "sakia/uuid.h"

namespace sakia::test {

/// A fresh folder that is removed with all that it holds.
class TempFolder {
 public:
  TempFolder() { std::filesystem::create_directory(path_); }
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

  /// Returns the file's path.
  std::string Write(std::string_view name, std::string_view text) const {
    std::ofstream(path_ / name) << text;
    return path_ / name;
  }

  /// The relative path of every file and folder within, sorted.
  std::vector<std::string> Entries() const {
    std::vector<std::string> entries;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path_)) {
      entries.push_back(entry.path().lexically_relative(path_));
    }
    std::ranges::sort(entries);
    return entries;
  }

 private:
  const std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("sakia-test-" + NewUuid());
};

}  // namespace sakia::test
