#include "store/s3/client.h"

#include <chrono>
#include <iostream>
#include <sstream>
#include <streambuf>
#include <string>
#include <utility>
#include <vector>

#include <aws/core/http/HttpResponse.h>
#include <aws/core/http/curl/CurlHttpClient.h>
#include <aws/core/http/standard/StandardHttpRequest.h>

#include "store/s3/errors.h"
#include "store/s3/sdk.h"
#include "store/s3/signer.h"

namespace sakia::s3 {
namespace {

namespace http = Aws::Http;

constexpr long kConnectTimeoutMs = 10'000;
constexpr unsigned kMaxConnections = 256;  // Each is opened only when all others are busy.
constexpr long kUploadBufferBytes = 512L << 10;
constexpr int kSlowTimeoutFactor = 10;

class CurlClient final : public http::CurlHttpClient {
 public:
  using CurlHttpClient::CurlHttpClient;

 protected:
  void OverrideOptionsOnConnectionHandle(CURL* handle) const override {
    curl_easy_setopt(handle, CURLOPT_UPLOAD_BUFFERSIZE, kUploadBufferBytes);
  }
};

/// Reads a body where it lies. curl rewinds it when a reused connection turns out to be closed.
class BodyStream final : private std::streambuf, public std::iostream {
 public:
  explicit BodyStream(const Body& body) : std::iostream(this), pieces_(body.pieces()) {}

 private:
  using Traits = std::char_traits<char>;

  Traits::int_type underflow() override {
    if (next_piece_ == pieces_.size()) return Traits::eof();
    const Bytes piece = pieces_[next_piece_++];
    char* begin = const_cast<char*>(reinterpret_cast<const char*>(piece.data()));
    setg(begin, begin, begin + piece.size());
    return Traits::to_int_type(*begin);
  }

  std::streampos seekoff(std::streamoff offset, seekdir from, openmode /*mode*/) override {
    if (offset != 0 || from != beg) return -1;
    next_piece_ = 0;
    setg(nullptr, nullptr, nullptr);
    return 0;
  }

  const std::vector<Bytes>& pieces_;
  size_t next_piece_ = 0;
};

http::HttpMethod HttpMethodOf(Method method) {
  switch (method) {
    case Method::kGet:
      return http::HttpMethod::HTTP_GET;
    case Method::kHead:
      return http::HttpMethod::HTTP_HEAD;
    case Method::kPut:
      return http::HttpMethod::HTTP_PUT;
    case Method::kPost:
      return http::HttpMethod::HTTP_POST;
    default:
      return http::HttpMethod::HTTP_DELETE;
  }
}

std::shared_ptr<http::HttpRequest> ToHttp(const Request& request, const std::string& bucket_url) {
  http::URI uri(bucket_url);
  uri.AddPathSegments(request.key);
  uri.AddQueryStringParameter(request.query);
  auto result =
      std::make_shared<http::Standard::StandardHttpRequest>(uri, HttpMethodOf(request.method));
  result->SetResponseStreamFactory([] { return Aws::New<std::stringstream>("sakia"); });
  for (const auto& [name, value] : request.headers) result->SetHeaderValue(name, value);
  if (request.body) {
    result->SetContentLength(std::to_string(request.body->size()));
    result->AddContentBody(std::make_shared<BodyStream>(*request.body));
  } else if (request.method == Method::kPost) {
    result->SetContentLength("0");
  }
  return result;
}

}  // namespace

Client::Client(const Settings& settings) : settings_(settings), credentials_(settings) {
  auto configuration = SdkConfiguration(settings.profile, settings.region);
  configuration.caFile = settings.ca_file;
  configuration.maxConnections = kMaxConnections;
  configuration.disableExpectHeader = true;
  configuration.followRedirects = Aws::Client::FollowRedirectsPolicy::NEVER;
  configuration.version = http::Version::HTTP_VERSION_1_1;
  configuration.connectTimeoutMs = kConnectTimeoutMs;
  // With curl, this is how long a transfer may stay under one byte a second.
  configuration.requestTimeoutMs = std::chrono::milliseconds(settings.stall_timeout).count();
  http_ = std::make_shared<CurlClient>(configuration);
  configuration.requestTimeoutMs *= kSlowTimeoutFactor;
  patient_http_ = std::make_shared<CurlClient>(configuration);
}

arrow::Result<Reply> Client::Send(const Request& request) {
  ARROW_ASSIGN_OR_RAISE(const Keys keys, credentials_.Current());
  const auto http_request = ToHttp(request, settings_.bucket_url);
  ARROW_RETURN_NOT_OK(Sign(*http_request, keys, settings_.region));
  // Proxies may change these two, so they are not signed.
  http_request->SetUserAgent("sakia");
  if (request.ask_first) http_request->SetHeaderValue("expect", "100-continue");

  const auto response = (request.slow ? patient_http_ : http_)->MakeRequest(http_request);
  if (response->HasClientError()) {
    return ConnectionError(settings_, response->GetClientErrorMessage());
  }
  Reply reply{
      .status = static_cast<int>(response->GetResponseCode()),
      .headers = response->GetHeaders(),
      .body = std::move(dynamic_cast<std::stringstream&>(response->GetResponseBody())).str()};
  ARROW_RETURN_NOT_OK(CheckReply(settings_, keys, request, reply));
  return reply;
}

}  // namespace sakia::s3
