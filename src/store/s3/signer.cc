#include "store/s3/signer.h"

#include <cstdint>
#include <limits>
#include <memory>

#include <arrow/util/string.h>
#include <aws/crt/auth/Credentials.h>
#include <aws/crt/auth/Sigv4Signing.h>
#include <aws/crt/http/HttpRequestResponse.h>

namespace sakia::s3 {
namespace {

namespace crt = Aws::Crt;

crt::ByteCursor View(const std::string& text) { return crt::ByteCursorFromCString(text.c_str()); }

std::string Text(crt::ByteCursor view) { return {reinterpret_cast<char*>(view.ptr), view.len}; }

}  // namespace

arrow::Status Sign(HttpRequest& request, const Keys& keys, const std::string& region) {
  crt::Auth::AwsSigningConfig config;
  config.SetSigningAlgorithm(crt::Auth::SigningAlgorithm::SigV4);
  config.SetRegion({region.data(), region.size()});
  config.SetService("s3");
  config.SetUseDoubleUriEncode(false);
  config.SetShouldNormalizeUriPath(false);
  config.SetSignedBodyValue(crt::Auth::SignedBodyValue::UnsignedPayloadStr());
  config.SetSignedBodyHeader(crt::Auth::SignedBodyHeaderType::XAmzContentSha256);
  config.SetCredentials(std::make_shared<crt::Auth::Credentials>(
      View(keys.id), View(keys.secret), View(keys.session_token),
      /*expiration=*/std::numeric_limits<uint64_t>::max()));

  const auto message = std::make_shared<crt::Http::HttpRequest>();
  message->SetMethod(crt::ByteCursorFromCString(NameOf(request.method)));
  const size_t host_start = request.url.find("//") + 2;
  const size_t path_start = request.url.find('/', host_start);
  message->SetPath(crt::ByteCursorFromCString(&request.url[path_start]));
  request.headers["host"] = request.url.substr(host_start, path_start - host_start);
  for (const auto& [name, value] : request.headers) {
    message->AddHeader({.name = View(name), .value = View(value), .compression = {}});
  }
  const size_t given_headers = message->GetHeaderCount();

  // With the keys at hand, the signer calls back before it returns.
  bool done = false;
  crt::Auth::Sigv4HttpRequestSigner().SignRequest(
      message, config, [&](const auto& /*message*/, int error) { done = error == 0; });
  if (!done) return arrow::Status::IOError("cannot sign the request");
  for (size_t i = given_headers; i < message->GetHeaderCount(); ++i) {
    const crt::Http::HttpHeader header = *message->GetHeader(i);
    request.headers[arrow::internal::AsciiToLower(Text(header.name))] = Text(header.value);
  }
  return arrow::Status::OK();
}

}  // namespace sakia::s3
