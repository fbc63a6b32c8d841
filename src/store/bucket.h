// What a vendor supplies to make a remote store. Retrying, paging and resuming are not its job.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/result.h>

#include "sakia/store.h"
#include "store/upload.h"

namespace sakia {

struct ListPage {
  std::vector<ObjectInfo> entries;  ///< In any order.
  std::string next_page;            ///< Empty on the last page.
};

/// Keys count from the top of the bucket. As in `Upload`, each call is one attempt and leaves the
/// location out of its message. Safe on any thread.
class Bucket {
 public:
  virtual ~Bucket() = default;

  /// Creates the bucket unless it exists.
  virtual arrow::Status CreateIfMissing() = 0;
  /// Sends no request. `options` come from `ResolveWriteOptions`.
  virtual std::unique_ptr<Upload> NewUpload(std::string key, const WriteOptions& options) = 0;
  /// `page` is empty for the first.
  virtual arrow::Result<ListPage> List(const ListOptions& options, const std::string& page) = 0;
  virtual arrow::Result<ObjectInfo> Stat(const std::string& key) = 0;
  /// Fills the start of `bytes`, which is not empty, from that version. Returns how many; never 0.
  virtual arrow::Result<size_t> ReadSome(const std::string& key, const ObjectInfo& version,
                                         int64_t offset, std::span<uint8_t> bytes) = 0;
};

inline std::string WithoutQuotes(std::string etag) {
  std::erase(etag, '"');
  return etag;
}

}  // namespace sakia
