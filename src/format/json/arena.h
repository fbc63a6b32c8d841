// Memory for the text of values that were made, not parsed.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <string_view>
#include <vector>

#include "format/json/value.h"

namespace sakia {

/// What it gives out stays in place until `Clear`. Reuse it, to keep its memory.
class JsonArena {
 public:
  void Clear() { memory_.release(); }

  std::pmr::memory_resource& memory() { return memory_; }
  char* Allocate(size_t bytes) { return static_cast<char*>(memory_.allocate(bytes, 1)); }

  std::string_view Copy(std::string_view text);

  /// A string value with a copy of `text`, which is UTF-8.
  JsonValue String(std::string_view text);

 private:
  std::vector<char> first_block_ = std::vector<char>(size_t{64} << 10);
  std::pmr::monotonic_buffer_resource memory_{first_block_.data(), first_block_.size()};
};

}  // namespace sakia
