#include "store/s3/s3_upload.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include <aws/core/utils/xml/XmlSerializer.h>

#include "sakia/error.h"
#include "sakia/uuid.h"
#include "store/checksum.h"
#include "store/s3/object_info.h"
#include "store/s3/xml.h"

namespace sakia::s3 {
namespace {

constexpr std::string_view kPutObject = "s3:PutObject";
/// Holds a value that only this upload has, by which it knows its own object.
constexpr const char* kTokenHeader = "x-amz-meta-sakia-upload";

/// The text of `child` in a reply that must be a whole `root` document.
arrow::Result<std::string> ResultField(const Reply& reply, std::string_view root,
                                       const std::string& child) {
  XmlReply xml = ParseXml(reply.body);
  if (xml.root == root && xml.children.contains(child)) return xml.children[child];
  return Error(ErrorKind::kTemporary, "the store's reply is not a whole ", root);
}

/// What is stored with the object. They go on a whole PUT or on the start of an upload.
Fields ObjectHeaders(const WriteOptions& options) {
  Fields headers{{"content-type", options.content_type},
                 {"x-amz-storage-class", options.storage_class},
                 {"x-amz-server-side-encryption", options.sse},
                 {"x-amz-server-side-encryption-aws-kms-key-id", options.sse_kms_key_id}};
  std::erase_if(headers, [](const auto& header) { return header.second.empty(); });
  for (const auto& [name, value] : options.metadata) headers["x-amz-meta-" + name] = value;
  return headers;
}

class S3Upload final : public Upload {
 public:
  S3Upload(std::shared_ptr<Client> client, std::string key, const WriteOptions& options)
      : client_(std::move(client)), key_(std::move(key)), object_headers_(ObjectHeaders(options)) {
    if (options.if_exists == IfExists::kReplace) return;
    condition_[kIfNoneMatch] = "*";
    if (on_google()) condition_[kIfGenerationMatch] = "0";
  }

  arrow::Status Put(const Body& body) override {
    Fields headers = object_headers_;
    headers.insert(condition_.begin(), condition_.end());
    if (!condition_.empty()) headers[kTokenHeader] = Token();
    return PutBody(body, {}, std::move(headers)).status();
  }

  arrow::Status Begin() override {
    if (on_google() && !condition_.empty()) {
      return Error(ErrorKind::kConfig,
                   "Google's S3-compatible API cannot refuse to overwrite an object that goes in "
                   "parts, so nothing was written; raise --part-size to the object's size, or "
                   "allow overwriting");
    }
    Request request{Method::kPost, key_, kPutObject, {{"uploads", ""}}, object_headers_};
    request.headers[kTokenHeader] = Token();
    if (uses_crc32c()) request.headers["x-amz-checksum-algorithm"] = "CRC32C";
    int http_status = 0;
    request.status = &http_status;
    const Clock::time_point asked = Clock::now();
    const arrow::Result<Reply> reply = client_->Send(request);
    arrow::Status status = reply.status();
    if (status.ok())
      status = ResultField(*reply, "InitiateMultipartUploadResult", "UploadId").Value(&upload_id_);
    const bool refused = http_status / 100 == 4 || http_status == 503;
    if (KindOf(status) == ErrorKind::kTemporary && !refused)
      unanswered_.push_back({asked, Clock::now()});
    return status;
  }

  arrow::Status PutPart(int number, const Body& body) override {
    ARROW_ASSIGN_OR_RAISE(
        Receipt receipt,
        PutBody(body, {{"partNumber", std::to_string(number)}, {"uploadId", upload_id_}}, {}));
    std::scoped_lock lock(mutex_);
    parts_[number] = std::move(receipt);
    return arrow::Status::OK();
  }

  arrow::Status Complete() override {
    ARROW_ASSIGN_OR_RAISE(const Body body, Body::Of(PartList()));
    Fields headers = condition_;
    headers["content-type"] = "application/xml";
    ARROW_ASSIGN_OR_RAISE(const Reply reply, client_->Send({.method = Method::kPost,
                                                            .key = key_,
                                                            .permission = kPutObject,
                                                            .query = {{"uploadId", upload_id_}},
                                                            .headers = std::move(headers),
                                                            .body = &body,
                                                            .slow = true}));
    // Status 200 is sent before the work is done, and so proves nothing.
    return ResultField(reply, "CompleteMultipartUploadResult", "ETag").status();
  }

  arrow::Result<bool> IsPublished() override {
    const auto reply = client_->Send({Method::kHead, key_, "s3:GetObject"});
    if (KindOf(reply.status()) == ErrorKind::kNotFound) return false;
    ARROW_RETURN_NOT_OK(reply);
    return reply->Header(kTokenHeader) == token_;
  }

  arrow::Status Abort() override { return AbortUpload(upload_id_); }

  // S3 does not say who began an upload. One of this key that began while a request of ours went
  // unanswered, and still has no part, is taken for ours.
  arrow::Status AbortUnanswered() override {
    if (unanswered_.empty()) return arrow::Status::OK();
    const Clock::time_point asked = Clock::now();
    ARROW_ASSIGN_OR_RAISE(const Reply reply, client_->Send({Method::kGet,
                                                            "",
                                                            "s3:ListBucketMultipartUploads",
                                                            {{"uploads", ""}, {"prefix", key_}}}));
    const Clock::time_point answered = Clock::now();
    ARROW_ASSIGN_OR_RAISE(const std::vector<OpenUpload> uploads, ParseOpenUploads(reply));
    for (const OpenUpload& upload : uploads) {
      // The store's clock is told to the second.
      const Span began{asked - upload.age - std::chrono::seconds(1), answered - upload.age};
      const auto overlaps = [&](const Span& own) {
        return own.start <= began.end && began.start <= own.end;
      };
      if (upload.key != key_ || upload.id == upload_id_ ||
          std::ranges::none_of(unanswered_, overlaps))
        continue;
      const auto parts = client_->Send(
          {Method::kGet, key_, "s3:ListMultipartUploadParts", {{"uploadId", upload.id}}});
      if (KindOf(parts.status()) == ErrorKind::kNotFound) continue;
      ARROW_RETURN_NOT_OK(parts);
      ARROW_RETURN_NOT_OK(ResultField(*parts, "ListPartsResult", "UploadId"));
      if (!XmlLeaves(parts->body).contains("PartNumber"))
        ARROW_RETURN_NOT_OK(AbortUpload(upload.id));
    }
    return arrow::Status::OK();
  }

 private:
  using Clock = std::chrono::steady_clock;
  struct Span {
    Clock::time_point start;
    Clock::time_point end;
  };
  struct Receipt {
    std::string etag;
    std::string checksum;
  };

  arrow::Status AbortUpload(const std::string& id) {
    const auto reply =
        client_->Send({Method::kDelete, key_, "s3:AbortMultipartUpload", {{"uploadId", id}}});
    return KindOf(reply.status()) == ErrorKind::kNotFound ? arrow::Status::OK() : reply.status();
  }

  const std::string& Token() {
    if (token_.empty()) token_ = NewUuid();
    return token_;
  }

  bool on_google() const { return client_->settings().vendor == Vendor::kGoogle; }
  bool uses_crc32c() const { return client_->settings().checksum == Checksum::kCrc32c; }

  arrow::Result<Receipt> PutBody(const Body& body, Fields query, Fields headers) {
    ARROW_ASSIGN_OR_RAISE(std::string checksum, uses_crc32c() ? Crc32cOf(body) : Md5Of(body));
    headers[uses_crc32c() ? "x-amz-checksum-crc32c" : "content-md5"] = checksum;
    // A store that refuses a long body may close the connection before its reason is read. So
    // after a failure the next attempt asks first, and a refusal is not taken for a passing fault.
    const auto reply =
        client_->Send({.method = Method::kPut,
                       .key = key_,
                       .permission = kPutObject,
                       .query = std::move(query),
                       .headers = std::move(headers),
                       .body = &body,
                       .ask_first = last_put_failed_ && body.size() >= kMinAskFirstBytes});
    last_put_failed_ = !reply.ok();
    ARROW_RETURN_NOT_OK(reply);
    std::string etag = reply->Header("etag");
    // Any web server can say 200 and keep nothing.
    if (etag.empty()) {
      return arrow::Status::IOError("the reply has no ETag, so nothing may be stored; check that ",
                                    client_->settings().bucket_url, " is an S3 bucket");
    }
    return Receipt{std::move(etag), std::move(checksum)};
  }

  std::string PartList() const {
    auto document = Aws::Utils::Xml::XmlDocument::CreateWithRootNode("CompleteMultipartUpload");
    auto root = document.GetRootElement();
    root.SetAttributeValue("xmlns", kXmlNamespace);
    for (const auto& [number, receipt] : parts_) {
      auto part = root.CreateChildElement("Part");
      part.CreateChildElement("PartNumber").SetText(std::to_string(number));
      part.CreateChildElement("ETag").SetText(receipt.etag);
      if (uses_crc32c()) part.CreateChildElement("ChecksumCRC32C").SetText(receipt.checksum);
    }
    return document.ConvertToString();
  }

  const std::shared_ptr<Client> client_;
  const std::string key_;
  const Fields object_headers_;
  Fields condition_;
  std::string token_;
  std::string upload_id_;
  std::vector<Span> unanswered_;  ///< The attempts at `Begin` that may have worked.
  std::atomic<bool> last_put_failed_ = false;
  std::mutex mutex_;  ///< Guards `parts_` while parts are in flight.
  std::map<int, Receipt> parts_;
};

}  // namespace

std::unique_ptr<Upload> NewUpload(std::shared_ptr<Client> client, std::string key,
                                  const WriteOptions& options) {
  return std::make_unique<S3Upload>(std::move(client), std::move(key), options);
}

}  // namespace sakia::s3
