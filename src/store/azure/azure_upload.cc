#include "store/azure/azure_upload.h"

#include <atomic>
#include <format>
#include <utility>
#include <vector>

#include <arrow/util/base64.h>
#include <azure/storage/blobs/block_blob_client.hpp>

#include "sakia/error.h"
#include "sakia/uuid.h"
#include "store/azure/transport.h"
#include "store/checksum.h"

namespace sakia::azure {
namespace {

/// Holds a value that only this upload has, by which it knows its own blob.
constexpr const char* kTokenName = "sakia_upload";

arrow::Result<Azure::Storage::ContentHash> HashOf(const Body& body) {
  ARROW_ASSIGN_OR_RAISE(const std::string md5, Md5Of(body));
  return Azure::Storage::ContentHash{Azure::Core::Convert::Base64Decode(md5),
                                     Azure::Storage::HashAlgorithm::Md5};
}

class AzureUpload final : public Upload {
 public:
  AzureUpload(std::shared_ptr<const Container> container, const std::string& key,
              WriteOptions options)
      : container_(std::move(container)),
        blob_(container_->client.GetBlockBlobClient(key)),
        options_(std::move(options)) {}

  arrow::Status Put(const Body& body) override {
    auto request = Publishing<blobs::UploadBlockBlobOptions>();
    if (options_.if_exists == IfExists::kRefuse) request.Metadata[kTokenName] = token_;
    ARROW_ASSIGN_OR_RAISE(request.TransactionalContentHash, HashOf(body));
    BodyStream stream(body);
    return container_->Call([&] { blob_.Upload(stream, request); });
  }

  /// Blocks belong to the blob's name, so there is nothing to open.
  arrow::Status Begin() override { return arrow::Status::OK(); }

  arrow::Status PutPart(int number, const Body& body) override {
    blobs::StageBlockOptions request;
    ARROW_ASSIGN_OR_RAISE(request.TransactionalContentHash, HashOf(body));
    BodyStream stream(body);
    ARROW_RETURN_NOT_OK(
        container_->Call([&] { blob_.StageBlock(BlockId(number), stream, request); }));
    ++blocks_;
    return arrow::Status::OK();
  }

  arrow::Status Complete() override {
    auto request = Publishing<blobs::CommitBlockListOptions>();
    request.Metadata[kTokenName] = token_;
    std::vector<std::string> ids;
    for (int number = 1; number <= blocks_; ++number) ids.push_back(BlockId(number));
    return container_->Call([&] { blob_.CommitBlockList(ids, request); });
  }

  arrow::Result<bool> IsPublished() override {
    Azure::Storage::Metadata metadata;
    const arrow::Status status =
        container_->Call([&] { metadata = blob_.GetProperties().Value.Metadata; });
    if (KindOf(status) != ErrorKind::kNotFound) ARROW_RETURN_NOT_OK(status);
    return metadata[kTokenName] == token_;
  }

  /// Azure has no such call. Blocks that are never committed are no blob, and expire in a week.
  arrow::Status Abort() override { return arrow::Status::OK(); }

 private:
  template <typename Request>
  Request Publishing() const {
    Request request;
    request.HttpHeaders.ContentType = options_.content_type;
    request.Metadata.insert(options_.metadata.begin(), options_.metadata.end());
    if (!options_.storage_class.empty())
      request.AccessTier = blobs::Models::AccessTier(options_.storage_class);
    if (options_.if_exists == IfExists::kRefuse)
      request.AccessConditions.IfNoneMatch = Azure::ETag::Any();
    return request;
  }

  /// All of one length, and unlike those of another upload to the same name.
  std::string BlockId(int number) const {
    return arrow::util::base64_encode(std::format("{}{:06}", token_, number));
  }

  const std::shared_ptr<const Container> container_;
  const blobs::BlockBlobClient blob_;
  const WriteOptions options_;
  const std::string token_ = NewUuid();
  std::atomic<int> blocks_ = 0;
};

}  // namespace

std::unique_ptr<Upload> NewUpload(std::shared_ptr<const Container> container,
                                  const std::string& key, const WriteOptions& options) {
  return std::make_unique<AzureUpload>(std::move(container), key, options);
}

}  // namespace sakia::azure
