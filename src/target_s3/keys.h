// The keys of the objects.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sakia/sink.h"

namespace sakia {

inline constexpr std::array<std::string_view, 7> kDateUnits = {
    "year", "month", "day", "hour", "minute", "second", "microsecond"};

struct KeyOptions {
  std::string prefix{};
  std::string name_override{};
  std::vector<std::string> partitions{};
  /// How many of `kDateUnits` there are in the folders, and in the object's name.
  size_t folder_date_units = 0;
  size_t name_date_units = 0;
  bool named_date_folders = false;
  bool append_uuid = true;
};

struct BatchKeys {
  std::string data;
  std::string rejects;
};

/// Gives no key twice. `Next` is for one thread at a time.
class KeyNamer {
 public:
  KeyNamer(KeyOptions options, std::string extension)
      : options_(std::move(options)), extension_(std::move(extension)) {}

  /// A batch that has only rejects takes no number.
  BatchKeys Next(const std::string& stream, const Batch& batch);

  /// The key of a stream that is written as one object.
  std::string WholeStream(const std::string& stream) const;

 private:
  const KeyOptions options_;
  const std::string extension_;
  /// By the name in the key, which several streams may share.
  std::unordered_map<std::string, int64_t> batch_counts_;
};

}  // namespace sakia
