// A file that a BATCH message names, as JSON lines.
#pragma once

#include <memory>
#include <string>

#include "sakia/store.h"
#include "singer/input/byte_source.h"

namespace sakia {

struct BatchFileLocation {
  std::string url;
  /// If not empty, the folder that holds the file; only the last name of `url` then counts.
  std::string root;
};

struct BatchFile {
  std::string name;  ///< For messages. The errors of `lines` have it already.
  std::unique_ptr<ByteSource> lines;
};

/// `format` is `jsonl`, which may be gzip or zstd, or `parquet`.
arrow::Result<BatchFile> OpenBatchFile(const BatchFileLocation& location, const std::string& format,
                                       const StoreOptions& options);

}  // namespace sakia
