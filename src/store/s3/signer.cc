#include "store/s3/signer.h"

#include <cstdint>
#include <limits>
#include <memory>

#include <arrow/util/string.h>
#include <aws/core/utils/HashingUtils.h>
#include <aws/crt/auth/Credentials.h>
#include <aws/crt/auth/Sigv4Signing.h>
#include <aws/crt/http/HttpRequestResponse.h>

namespace sakia::s3 {
namespace {

namespace crt = Aws::Crt;

crt::ByteCursor View(const std::string& text) { return crt::ByteCursorFromCString(text.c_str()); }

std::string Text(crt::ByteCursor view) { return {reinterpret_cast<char*>(view.ptr), view.len}; }

arrow::Status SignFor(const char* service, const char* body_hash, HttpRequest& request,
                      const Keys& keys, const std::string& region) {
  crt::Auth::AwsSigningConfig config;
  config.SetSigningAlgorithm(crt::Auth::SigningAlgorithm::SigV4);
  config.SetRegion({region.data(), region.size()});
  config.SetService(service);
  config.SetUseDoubleUriEncode(false);
  config.SetShouldNormalizeUriPath(false);
  config.SetSignedBodyValue(body_hash);
  config.SetSignedBodyHeader(crt::Auth::SignedBodyHeaderType::XAmzContentSha256);
  config.SetCredentials(std::make_shared<crt::Auth::Credentials>(
      View(keys.id), View(keys.secret), View(keys.session_token),
      /*expiration=*/std::numeric_limits<uint64_t>::max()));

  const auto message = std::make_shared<crt::Http::HttpRequest>();
  message->SetMethod(crt::ByteCursorFromCString(NameOf(request.method)));
  message->SetPath(crt::ByteCursorFromCString(request.path()));
  request.headers["host"] = request.host();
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

}  // namespace

arrow::Status Sign(HttpRequest& request, const Keys& keys, const std::string& region) {
  return SignFor("s3", crt::Auth::SignedBodyValue::UnsignedPayloadStr(), request, keys, region);
}

arrow::Status SignForSts(HttpRequest& request, const Keys& keys, const std::string& region,
                         const std::string& form) {
  using Aws::Utils::HashingUtils;
  const std::string hash = HashingUtils::HexEncode(HashingUtils::CalculateSHA256(form));
  return SignFor("sts", hash.c_str(), request, keys, region);
}

}  // namespace sakia::s3
