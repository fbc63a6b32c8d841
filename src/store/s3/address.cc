#include "store/s3/address.h"

#include <memory>

#include <aws/s3/S3EndpointProvider.h>
#include <curl/curl.h>

#include "sakia/error.h"
#include "store/environment.h"
#include "store/s3/sdk.h"

namespace sakia::s3 {
namespace {

using Url = std::shared_ptr<CURLU>;

/// Empty if there is none.
std::string PartOf(const Url& url, CURLUPart part) {
  char* text = nullptr;
  if (curl_url_get(url.get(), part, &text, CURLU_NO_DEFAULT_PORT) != CURLUE_OK) return "";
  const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
  return text;
}

std::string WithoutLastSlash(const Url& url) {
  std::string text = PartOf(url, CURLUPART_URL);
  while (text.ends_with('/')) text.pop_back();
  return text;
}

arrow::Result<Url> ParseEndpoint(const std::string& endpoint, std::string_view name) {
  // A password may hold a slash, and then reads as a path. So any '@' is refused.
  if (endpoint.contains('@')) {
    return Error(ErrorKind::kConfig, name,
                 " holds a user name or password; give them as the access keys");
  }
  Url url(curl_url(), curl_url_cleanup);
  const bool parsed = curl_url_set(url.get(), CURLUPART_URL, endpoint.c_str(), 0) == CURLUE_OK;
  const std::string scheme = PartOf(url, CURLUPART_SCHEME);
  if (!parsed || (scheme != "http" && scheme != "https") ||
      endpoint.find_first_of("?#") != std::string::npos) {
    return Error(ErrorKind::kConfig, name,
                 " is not a URL such as https://host or http://host:9000");
  }
  if (scheme == "http" && EnvIsOneOf("AWS_ALLOW_HTTP", {"false", "0", "no", "n", "off"})) {
    return Error(ErrorKind::kConfig, name, " is plain http, which AWS_ALLOW_HTTP forbids");
  }
  return url;
}

/// curl has put `host` in its usual form.
bool IsIpAddress(std::string_view host) {
  return host.starts_with('[') || host.find_first_not_of("0123456789.") == std::string_view::npos;
}

}  // namespace

arrow::Result<BucketAddress> AddressAtEndpoint(const Settings& settings,
                                               const std::string& endpoint) {
  ARROW_ASSIGN_OR_RAISE(const Url url, ParseEndpoint(endpoint,
                                                     "the S3 endpoint (--endpoint-url, ServiceUrl, "
                                                     "aws_endpoint_override or AWS_ENDPOINT_URL)"));
  const std::string host = PartOf(url, CURLUPART_HOST);
  const bool on_aws = host.ends_with(".amazonaws.com") || host.ends_with(".amazonaws.com.cn");
  // Under this variable, the endpoint may have the bucket in its host already.
  const bool by_variable =
      settings.addressing == Addressing::kAuto && EnvIsTrue("AWS_VIRTUAL_HOSTED_STYLE_REQUEST");
  if (IsIpAddress(host) || (settings.addressing != Addressing::kHost && !by_variable)) {
    return BucketAddress{WithoutLastSlash(url) + "/" + settings.bucket, on_aws};
  }
  if (!by_variable || !host.starts_with(settings.bucket + ".")) {
    curl_url_set(url.get(), CURLUPART_HOST, (settings.bucket + "." + host).c_str(), 0);
  }
  return BucketAddress{WithoutLastSlash(url), on_aws};
}

arrow::Result<BucketAddress> AddressOnAws(const Settings& settings, const std::string& region) {
  auto configuration = SdkConfiguration(settings.profile, region);
  configuration.useVirtualAddressing = settings.addressing != Addressing::kPath;
  Aws::S3::Endpoint::S3EndpointProvider provider;
  provider.InitBuiltInParameters(configuration);
  const auto outcome = provider.ResolveEndpoint({{"Bucket", settings.bucket}});
  if (!outcome.IsSuccess()) {
    return Error(ErrorKind::kConfig, "cannot address the bucket '", settings.bucket,
                 "' on AWS: ", outcome.GetError().GetMessage());
  }
  return BucketAddress{.url = outcome.GetResult().GetURL(), .on_aws = true};
}

arrow::Result<std::string> StsUrl(const std::string& endpoint, const std::string& region) {
  if (endpoint.empty()) {
    return "https://sts." + region + ".amazonaws.com" + (region.starts_with("cn-") ? ".cn/" : "/");
  }
  ARROW_ASSIGN_OR_RAISE(const Url url,
                        ParseEndpoint(endpoint,
                                      "the STS endpoint (--sts-endpoint-url, StsServiceUrl, "
                                      "aws_sts_endpoint_override or AWS_ENDPOINT_URL_STS)"));
  return WithoutLastSlash(url) + "/";
}

}  // namespace sakia::s3
