#include "store/s3/s3_store.h"

#include <format>
#include <string>
#include <utility>

#include "store/remote_store.h"
#include "store/s3/client.h"
#include "store/s3/object_info.h"
#include "store/s3/s3_upload.h"
#include "store/s3/xml.h"
#include "store/store_errors.h"

namespace sakia::s3 {
namespace {

constexpr std::string_view kGetObject = "s3:GetObject";

class S3Bucket final : public Bucket {
 public:
  S3Bucket(const Settings& settings, std::stop_token stop)
      : client_(std::make_shared<Client>(settings)), stop_(std::move(stop)) {}

  arrow::Status CreateIfMissing() override {
    // In us-east-1, creating one's own bucket again would reset its ACLs. If the look is denied,
    // the bucket exists.
    arrow::Status look = client_->Send({Method::kHead, "", "s3:ListBucket"}).status();
    if (KindOf(look) == ErrorKind::kTemporary) return look;
    if (KindOf(look) != ErrorKind::kNotFound) return arrow::Status::OK();

    Body body;
    if (const std::string& region = client_->settings().region;
        region != kFirstRegion && region != kAnyRegion) {
      ARROW_ASSIGN_OR_RAISE(
          body,
          Body::Of(std::format(R"(<CreateBucketConfiguration xmlns="{}"><LocationConstraint>{})"
                               "</LocationConstraint></CreateBucketConfiguration>",
                               kXmlNamespace, region)));
    }
    const auto reply = client_->Send(
        {.method = Method::kPut, .key = "", .permission = "s3:CreateBucket", .body = &body});
    return KindOf(reply.status()) == ErrorKind::kAlreadyExists ? arrow::Status::OK()
                                                               : reply.status();
  }

  std::unique_ptr<Upload> NewUpload(std::string key, const WriteOptions& options) override {
    return s3::NewUpload(client_, std::move(key), options);
  }

  arrow::Result<ListPage> List(const ListOptions& options, const std::string& page) override {
    // XML cannot carry every key, so they come escaped.
    Fields query{{"list-type", "2"}, {"encoding-type", "url"}, {"prefix", options.prefix}};
    if (!options.recursive) query["delimiter"] = "/";
    if (!page.empty()) query["continuation-token"] = page;
    ARROW_ASSIGN_OR_RAISE(const Reply reply, client_->Send({.method = Method::kGet,
                                                            .key = "",
                                                            .permission = "s3:ListBucket",
                                                            .query = query,
                                                            .stop = stop_}));
    return ParseListing(reply.body);
  }

  arrow::Result<ObjectInfo> Stat(const std::string& key) override {
    ARROW_ASSIGN_OR_RAISE(
        const Reply reply,
        client_->Send(
            {.method = Method::kHead, .key = key, .permission = kGetObject, .stop = stop_}));
    return ParseObjectHeaders(reply);
  }

  arrow::Result<size_t> ReadSome(const std::string& key, const ObjectInfo& version, int64_t offset,
                                 std::span<uint8_t> bytes) override {
    Request request{.method = Method::kGet,
                    .key = key,
                    .permission = kGetObject,
                    .headers = {{"if-match", '"' + version.etag + '"'}},
                    .into = bytes,
                    .stop = stop_};
    const bool whole = offset == 0 && std::ssize(bytes) == version.size;
    const std::string range = std::format("{}-{}", offset, offset + std::ssize(bytes) - 1);
    if (!whole) request.headers["range"] = "bytes=" + range;
    ARROW_ASSIGN_OR_RAISE(const Reply reply, client_->Send(request));

    // Some stores ignore the condition, and some proxies the range.
    if (WithoutQuotes(reply.Header("etag")) != version.etag) return ObjectChanged();
    const std::string length = reply.Header("content-length");
    const bool as_asked =
        whole ? length.empty() || length == std::to_string(version.size)
              : reply.Header("content-range") == std::format("bytes {}/{}", range, version.size);
    if (!as_asked) return arrow::Status::IOError("the store sent other bytes than ", range);
    if (reply.filled == 0) return Error(ErrorKind::kTemporary, "the store sent no bytes");
    return reply.filled;
  }

 private:
  const std::shared_ptr<Client> client_;
  /// Only for reads. A write that was cut off could still land, after its abort or its failure.
  const std::stop_token stop_;
};

}  // namespace

std::shared_ptr<Store> OpenStore(const Settings& settings, std::string_view prefix,
                                 const StoreOptions& options) {
  return NewRemoteStore(std::make_unique<S3Bucket>(settings, options.stop),
                        {settings.vendor, settings.bucket, prefix, settings.retry}, options);
}

}  // namespace sakia::s3
