// Where lines come from.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include <arrow/result.h>

namespace sakia {

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  /// The count of bytes read, which is 0 at the end. Nothing if none came within the time.
  virtual arrow::Result<std::optional<size_t>> Read(std::span<char> bytes, int timeout_millis) = 0;
};

/// Borrows a file or a pipe.
std::unique_ptr<ByteSource> ReadDescriptor(int fd);

}  // namespace sakia
