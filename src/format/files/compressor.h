// gzip and zstd, for whole files and for Parquet's pages.
#pragma once

#include <memory>
#include <string_view>

#include <arrow/status.h>

#include "base/byte_buffer.h"
#include "sakia/format.h"

namespace sakia {

class Compressor {
 public:
  /// Null for a codec other than gzip and zstd.
  static std::unique_ptr<Compressor> Make(const FormatOptions& options);

  Compressor() = default;
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;
  virtual ~Compressor() = default;

  /// Takes all of `input`, which is under 2 GiB, and appends what is ready to `out`. `last` ends
  /// the gzip member or zstd frame; the next call starts another.
  virtual arrow::Status Compress(std::string_view input, bool last, ByteBuffer& out) = 0;
};

}  // namespace sakia
