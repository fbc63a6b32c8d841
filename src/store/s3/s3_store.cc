#include "store/s3/s3_store.h"

#include <string>
#include <utility>

#include <arrow/buffer.h>

#include "store/retry.h"
#include "store/s3/client.h"
#include "store/s3/s3_upload.h"
#include "store/uploader.h"

namespace sakia::s3 {
namespace {

class S3Store final : public Store {
 public:
  S3Store(const Settings& settings, std::string_view prefix)
      : prefix_(prefix.empty() ? "" : std::string(prefix) + "/"),
        client_(std::make_shared<Client>(settings)),
        uploader_(std::make_shared<Uploader>(UploadLimits{}, settings.retry)) {}

  arrow::Result<std::shared_ptr<ObjectWriter>> Create(const std::string& key,
                                                      const WriteOptions& options) override {
    std::string full_key = prefix_ + key;
    ARROW_RETURN_NOT_OK(CheckKey(full_key));
    return uploader_->NewWriter(Url(key), NewUpload(client_, std::move(full_key), options));
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(const std::string& key) override {
    const std::string full_key = prefix_ + key;
    ARROW_RETURN_NOT_OK(CheckKey(full_key));
    Reply reply;
    ARROW_RETURN_NOT_OK(Retry(client_->settings().retry, Url(key), [&] {
      return client_->Send({Method::kGet, full_key, "s3:GetObject"}).Value(&reply);
    }));
    return arrow::Buffer::FromString(std::move(reply.body));
  }

  std::string Url(std::string_view key) const override {
    return "s3://" + client_->settings().bucket + "/" + prefix_ + std::string(key);
  }

 private:
  const std::string prefix_;  ///< Empty, or ends in a slash.
  const std::shared_ptr<Client> client_;
  const std::shared_ptr<Uploader> uploader_;
};

}  // namespace

std::shared_ptr<Store> OpenStore(const Settings& settings, std::string_view prefix) {
  return std::make_shared<S3Store>(settings, prefix);
}

}  // namespace sakia::s3
