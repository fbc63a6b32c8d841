#include "store/remote_store.h"

#include <algorithm>
#include <format>
#include <utility>

#include "sakia/log.h"
#include "store/write_options.h"

namespace sakia {
namespace {

UploadLimits LimitsOf(const RemoteOptions& remote, const StoreOptions& options) {
  return {.part_bytes = options.part_bytes,
          .max_parts = remote.max_parts,
          .parts_in_flight = options.parts_in_flight,
          .max_waiting_bytes = options.part_bytes * options.parts_in_flight};
}

RetryPolicy WithStop(RetryPolicy policy, std::stop_token stop) {
  policy.stop = std::move(stop);
  return policy;
}

class RemoteStore final : public Store {
 public:
  RemoteStore(std::unique_ptr<Bucket> bucket, const RemoteOptions& remote,
              const StoreOptions& options)
      : bucket_(std::move(bucket)),
        vendor_(remote.vendor),
        prefix_(remote.prefix.empty() ? "" : std::string(remote.prefix) + "/"),
        url_(BucketUrl(vendor_, remote.bucket) + "/" + prefix_),
        retry_(WithStop(remote.retry, options.stop)),
        uploader_(std::make_shared<Uploader>(LimitsOf(remote, options), retry_)),
        may_lack_bucket_(options.create_bucket) {}

  arrow::Result<std::shared_ptr<ObjectWriter>> Create(const std::string& key,
                                                      const WriteOptions& options) override {
    std::string full_key = prefix_ + key;
    ARROW_RETURN_NOT_OK(CheckKey(full_key));
    ARROW_ASSIGN_OR_RAISE(const WriteOptions resolved, ResolveWriteOptions(vendor_, options));
    if (may_lack_bucket_) ARROW_RETURN_NOT_OK(CreateBucket());
    return uploader_->NewWriter(Url(key), bucket_->NewUpload(std::move(full_key), resolved),
                                options.expected_bytes.value_or(0));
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

  /// Those who wait for another thread's attempt share its outcome.
  arrow::Status CreateBucket() {
    const int creations_before = creations_;
    std::scoped_lock lock(creation_mutex_);
    if (may_lack_bucket_ && creations_ == creations_before) {
      creation_ = Retry(retry_, url_, [&] { return bucket_->CreateIfMissing(); });
      may_lack_bucket_ = !creation_.ok();
      ++creations_;
    }
    return creation_;
  }

  const std::unique_ptr<Bucket> bucket_;
  const Vendor vendor_;
  const std::string prefix_;  ///< Empty, or ends in a slash.
  const std::string url_;
  const RetryPolicy retry_;
  const std::shared_ptr<Uploader> uploader_;
  std::atomic<bool> may_lack_bucket_;
  std::atomic<int> creations_ = 0;
  std::mutex creation_mutex_;  ///< Guards `creation_`.
  arrow::Status creation_;
};

}  // namespace

std::shared_ptr<Store> NewRemoteStore(std::unique_ptr<Bucket> bucket, const RemoteOptions& remote,
                                      const StoreOptions& options) {
  return std::make_shared<RemoteStore>(std::move(bucket), remote, options);
}

}  // namespace sakia
