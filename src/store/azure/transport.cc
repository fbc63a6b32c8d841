#include "store/azure/transport.h"

#include <string>
#include <utility>
#include <vector>

#include <azure/core/http/http.hpp>

#include "store/s3/http.h"

namespace sakia::azure {
namespace {

namespace http = Azure::Core::Http;
using Azure::Core::Context;

/// As the SDK's.
constexpr std::chrono::seconds kStallTimeout{60};

/// Passes on only curl's words, which end a message in brackets: the advice before them is for S3.
template <typename T>
T OrThrow(arrow::Result<T> result) {
  if (result.ok()) return *std::move(result);
  std::string message = result.status().message();
  if (const size_t start = message.find(" ("); start != std::string::npos) {
    message = message.substr(start + 2, message.size() - start - 3);
  }
  throw http::TransportException(message);
}

class ReplyStream final : public Azure::Core::IO::BodyStream {
 public:
  explicit ReplyStream(std::string text) : text_(std::move(text)) {}

  int64_t Length() const override { return std::ssize(text_); }

 private:
  size_t OnRead(uint8_t* buffer, size_t count, const Context& /*context*/) override {
    count = text_.copy(reinterpret_cast<char*>(buffer), count, position_);
    position_ += count;
    return count;
  }

  const std::string text_;
  size_t position_ = 0;
};

class Transport final : public http::HttpTransport {
 public:
  explicit Transport(std::shared_ptr<http::HttpTransport> reads) : reads_(std::move(reads)) {}

  std::unique_ptr<http::RawResponse> Send(http::Request& request, const Context& context) override {
    if (request.GetMethod() != http::HttpMethod::Put) return reads_->Send(request, context);
    if (const auto* ours = dynamic_cast<const BodyStream*>(request.GetBodyStream())) {
      return Put(request, ours->body());
    }
    const std::vector<uint8_t> bytes = request.GetBodyStream()->ReadToEnd(context);
    return Put(request, OrThrow(Body::Of(std::string(bytes.begin(), bytes.end()))));
  }

 private:
  std::unique_ptr<http::RawResponse> Put(const http::Request& request, const Body& body) {
    const auto headers = request.GetHeaders();
    s3::HttpRequest put{.method = s3::Method::kPut,
                        .url = request.GetUrl().GetAbsoluteUrl(),
                        .headers = {headers.begin(), headers.end()},
                        .body = &body,
                        .stall_timeout = kStallTimeout};
    if (body.size() >= s3::kMinAskFirstBytes) put.headers["expect"] = "100-continue";
    s3::Reply reply = OrThrow(writes_.Send(put, put.host()));
    auto response = std::make_unique<http::RawResponse>(
        1, 1, static_cast<http::HttpStatusCode>(reply.status), "");
    for (const auto& [name, value] : reply.headers) response->SetHeader(name, value);
    response->SetBodyStream(std::make_unique<ReplyStream>(std::move(reply.body)));
    return response;
  }

  const std::shared_ptr<http::HttpTransport> reads_;
  s3::HttpClient writes_{""};
};

}  // namespace

std::shared_ptr<http::HttpTransport> WithOwnWrites(std::shared_ptr<http::HttpTransport> reads) {
  return std::make_shared<Transport>(std::move(reads));
}

}  // namespace sakia::azure
