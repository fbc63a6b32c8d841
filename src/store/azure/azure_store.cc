#include "store/azure/azure_store.h"

#include <utility>

#include "sakia/error.h"
#include "store/azure/azure_upload.h"
#include "store/azure/container.h"
#include "store/remote_store.h"
#include "store/store_errors.h"

namespace sakia::azure {
namespace {

constexpr int kMaxBlocks = 50'000;
constexpr int64_t kMaxBlockBytes = int64_t{4000} << 20;

ObjectInfo InfoOf(std::string key, int64_t size, const Azure::ETag& etag,
                  const Azure::DateTime& modified) {
  return {.key = std::move(key),
          .size = size,
          .etag = etag.HasValue() ? WithoutQuotes(etag.ToString()) : "",
          .modified = std::chrono::floor<std::chrono::milliseconds>(
              static_cast<std::chrono::system_clock::time_point>(modified))};
}

template <typename Listing>
ListPage PageOf(const Listing& listing) {
  ListPage page{.entries = {}, .next_page = listing.NextPageToken.ValueOr("")};
  for (const blobs::Models::BlobItem& blob : listing.Blobs) {
    page.entries.push_back(
        InfoOf(blob.Name, blob.BlobSize, blob.Details.ETag, blob.Details.LastModified));
  }
  return page;
}

class AzureBucket final : public Bucket {
 public:
  explicit AzureBucket(std::shared_ptr<const Container> container)
      : container_(std::move(container)) {}

  arrow::Status CreateIfMissing() override {
    // One who may write but not look has a container already.
    arrow::Status look = container_->Call([&] { client().GetProperties(); });
    if (KindOf(look) == ErrorKind::kTemporary) return look;
    if (KindOf(look) != ErrorKind::kNotFound) return arrow::Status::OK();
    return container_->Call([&] { client().CreateIfNotExists(); });
  }

  std::unique_ptr<Upload> NewUpload(std::string key, const WriteOptions& options) override {
    return azure::NewUpload(container_, key, options);
  }

  arrow::Result<ListPage> List(const ListOptions& options, const std::string& page) override {
    blobs::ListBlobsOptions request;
    if (!options.prefix.empty()) request.Prefix = options.prefix;
    if (!page.empty()) request.ContinuationToken = page;
    ListPage result;
    ARROW_RETURN_NOT_OK(container_->Call([&] {
      if (options.recursive) {
        result = PageOf(client().ListBlobs(request));
        return;
      }
      const auto listing = client().ListBlobsByHierarchy("/", request);
      result = PageOf(listing);
      for (const std::string& folder : listing.BlobPrefixes) {
        result.entries.push_back({.key = folder, .is_folder = true});
      }
    }));
    return result;
  }

  arrow::Result<ObjectInfo> Stat(const std::string& key) override {
    ObjectInfo object;
    ARROW_RETURN_NOT_OK(container_->Call([&] {
      const auto blob = client().GetBlobClient(key).GetProperties().Value;
      object = InfoOf("", blob.BlobSize, blob.ETag, blob.LastModified);
    }));
    return object;
  }

  arrow::Result<size_t> ReadSome(const std::string& key, const ObjectInfo& version, int64_t offset,
                                 std::span<uint8_t> bytes) override {
    blobs::DownloadBlobOptions request;
    request.Range = Azure::Core::Http::HttpRange{offset, std::ssize(bytes)};
    request.AccessConditions.IfMatch = Azure::ETag('"' + version.etag + '"');
    size_t filled = 0;
    bool as_asked = true;
    const arrow::Status status = container_->Call([&] {
      const auto blob = client().GetBlobClient(key).Download(request).Value;
      as_asked = blob.ContentRange.Offset == offset &&
                 WithoutQuotes(blob.Details.ETag.ToString()) == version.etag;
      if (as_asked) filled = blob.BodyStream->ReadToCount(bytes.data(), bytes.size());
    });
    // That is how a failed condition is reported.
    if (KindOf(status) == ErrorKind::kAlreadyExists || !as_asked) return ObjectChanged();
    ARROW_RETURN_NOT_OK(status);
    if (filled == 0) return Error(ErrorKind::kTemporary, "the store sent no bytes");
    return filled;
  }

 private:
  const blobs::BlobContainerClient& client() const { return container_->client; }

  const std::shared_ptr<const Container> container_;
};

}  // namespace

arrow::Result<std::shared_ptr<Store>> OpenStore(const Location& place,
                                                const StoreOptions& options) {
  if (options.part_bytes > kMaxBlockBytes) {
    return Error(ErrorKind::kConfig, "the part size (--part-size) is at most 4000 MiB on Azure");
  }
  ARROW_ASSIGN_OR_RAISE(auto opened, Container::Open(place, options.azure));
  return NewRemoteStore(std::make_unique<AzureBucket>(std::move(opened)),
                        {.vendor = Vendor::kAzure,
                         .bucket = place.bucket,
                         .prefix = place.path,
                         .max_parts = kMaxBlocks},
                        options);
}

}  // namespace sakia::azure
