#include "store/remote_store.h"

#include <algorithm>
#include <format>
#include <utility>

#include "sakia/log.h"

namespace sakia {
namespace {

class RemoteStore final : public Store {
 public:
  RemoteStore(std::unique_ptr<Bucket> bucket, std::string_view bucket_url, std::string_view prefix,
              const UploadLimits& limits, const RetryPolicy& retry)
      : bucket_(std::move(bucket)),
        prefix_(prefix.empty() ? "" : std::string(prefix) + "/"),
        url_(std::string(bucket_url) + "/" + prefix_),
        retry_(retry),
        uploader_(std::make_shared<Uploader>(limits, retry)) {}

  arrow::Result<std::shared_ptr<ObjectWriter>> Create(const std::string& key,
                                                      const WriteOptions& options) override {
    std::string full_key = prefix_ + key;
    ARROW_RETURN_NOT_OK(CheckKey(full_key));
    return uploader_->NewWriter(Url(key), bucket_->NewUpload(std::move(full_key), options));
  }

  arrow::Status List(const ListOptions& options, const ObjectVisitor& visit) override {
    const ListOptions full{prefix_ + options.prefix, options.recursive};
    std::string next_page;
    do {
      ARROW_ASSIGN_OR_RAISE(ListPage page,
                            Try(options.prefix, [&] { return bucket_->List(full, next_page); }));
      std::ranges::sort(page.entries, {}, &ObjectInfo::key);
      for (ObjectInfo& entry : page.entries) {
        if (!entry.key.starts_with(full.prefix)) {
          return arrow::Status::IOError(Url(options.prefix), ": the store listed a key outside it");
        }
        entry.key.erase(0, prefix_.size());
        ARROW_RETURN_NOT_OK(visit(std::move(entry)));
      }
      if (!next_page.empty() && page.next_page == next_page) {
        return arrow::Status::IOError(Url(options.prefix),
                                      ": the store repeats a page of the listing");
      }
      next_page = std::move(page.next_page);
    } while (!next_page.empty());
    return arrow::Status::OK();
  }

  arrow::Result<ObjectInfo> Stat(const std::string& key) override {
    if (prefix_.empty() && key.empty()) return CheckKey(key);
    ARROW_ASSIGN_OR_RAISE(ObjectInfo object,
                          Try(key, [&] { return bucket_->Stat(prefix_ + key); }));
    object.key = key;
    return object;
  }

  arrow::Status ReadInto(const ObjectInfo& object, int64_t offset,
                         std::span<uint8_t> bytes) override {
    while (!bytes.empty()) {
      ARROW_ASSIGN_OR_RAISE(const size_t count, Try(object.key, [&] {
                              return bucket_->ReadSome(prefix_ + object.key, object, offset, bytes);
                            }));
      offset += static_cast<int64_t>(count);
      bytes = bytes.subspan(count);
      if (!bytes.empty()) {
        Log(LogLevel::kWarning, std::format("{}: the reply was cut short; resuming at byte {}",
                                            Url(object.key), offset));
      }
    }
    return arrow::Status::OK();
  }

  std::string Url(std::string_view key) const override { return url_ + std::string(key); }

 private:
  /// `Retry` for an attempt that returns a value.
  template <typename Attempt>
  std::invoke_result_t<Attempt> Try(std::string_view key, const Attempt& attempt) const {
    std::invoke_result_t<Attempt> result;
    ARROW_RETURN_NOT_OK(Retry(retry_, Url(key), [&] { return (result = attempt()).status(); }));
    return result;
  }

  const std::unique_ptr<Bucket> bucket_;
  const std::string prefix_;  ///< Empty, or ends in a slash.
  const std::string url_;
  const RetryPolicy retry_;
  const std::shared_ptr<Uploader> uploader_;
};

}  // namespace

std::shared_ptr<Store> NewRemoteStore(std::unique_ptr<Bucket> bucket, std::string_view bucket_url,
                                      std::string_view prefix, const UploadLimits& limits,
                                      const RetryPolicy& retry) {
  return std::make_shared<RemoteStore>(std::move(bucket), bucket_url, prefix, limits, retry);
}

}  // namespace sakia
