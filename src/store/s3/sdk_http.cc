#include "store/s3/sdk_http.h"

#include <aws/core/client/ClientConfiguration.h>
#include <aws/core/http/curl/CurlHttpClient.h>
#include <aws/core/http/standard/StandardHttpRequest.h>

#include "base/certificates.h"

namespace sakia::s3 {
namespace {

namespace http = Aws::Http;

class Factory final : public http::HttpClientFactory {
 public:
  void InitStaticState() override { http::CurlHttpClient::InitGlobalState(); }

  std::shared_ptr<http::HttpClient> CreateHttpClient(
      const Aws::Client::ClientConfiguration& given) const override {
    Aws::Client::ClientConfiguration configuration = given;
    if (configuration.caFile.empty()) configuration.caFile = SystemCaFile();
    return std::make_shared<http::CurlHttpClient>(configuration);
  }

  std::shared_ptr<http::HttpRequest> CreateHttpRequest(
      const Aws::String& uri, http::HttpMethod method,
      const Aws::IOStreamFactory& streams) const override {
    return CreateHttpRequest(http::URI(uri), method, streams);
  }

  std::shared_ptr<http::HttpRequest> CreateHttpRequest(
      const http::URI& uri, http::HttpMethod method,
      const Aws::IOStreamFactory& streams) const override {
    auto request = std::make_shared<http::Standard::StandardHttpRequest>(uri, method);
    request->SetResponseStreamFactory(streams);
    return request;
  }
};

}  // namespace

std::shared_ptr<http::HttpClientFactory> MakeSdkHttpFactory() {
  return std::make_shared<Factory>();
}

}  // namespace sakia::s3
