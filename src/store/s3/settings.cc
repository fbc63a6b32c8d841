#include "store/s3/settings.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <initializer_list>
#include <memory>
#include <optional>

#include <arrow/util/string.h>
#include <aws/core/config/ConfigAndCredentialsCacheManager.h>
#include <aws/core/config/EndpointResolver.h>
#include <aws/core/platform/Environment.h>
#include <aws/s3/S3EndpointProvider.h>
#include <curl/curl.h>
#include <unistd.h>

#include "sakia/error.h"
#include "store/s3/sdk.h"

namespace sakia::s3 {
namespace {

using Aws::Config::GetCachedConfigValue;
using Aws::Environment::GetEnv;

std::string FirstSet(std::initializer_list<std::string> values) {
  const auto* found = std::ranges::find_if_not(values, &std::string::empty);
  return found == values.end() ? "" : *found;
}

/// Whether the variable holds one of `words`, in any case.
bool EnvIsOneOf(const char* name, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, arrow::internal::AsciiToLower(GetEnv(name))) > 0;
}

bool EnvIsTrue(const char* name) { return EnvIsOneOf(name, {"true", "1", "yes", "y", "on"}); }

/// Whether `text` starts with a letter or digit, and goes on with those and `punctuation`.
bool IsName(std::string_view text, std::string_view punctuation) {
  const auto is_alphanumeric = [](unsigned char c) { return std::isalnum(c) != 0; };
  return !text.empty() && is_alphanumeric(text.front()) && std::ranges::all_of(text, [&](char c) {
    return is_alphanumeric(c) || punctuation.find(c) != std::string_view::npos;
  });
}

arrow::Result<std::string> ResolveProfile(const S3Options& options) {
  // The SDK read these files when it started, which may be long ago.
  Aws::Config::ReloadCachedConfigFile();
  Aws::Config::ReloadCachedCredentialsFile();
  std::string profile =
      FirstSet({options.profile, GetEnv("AWS_PROFILE"), GetEnv("AWS_DEFAULT_PROFILE"), "default"});
  if (profile == "default" || Aws::Config::HasCachedConfigProfile(profile) ||
      Aws::Config::HasCachedCredentialsProfile(profile)) {
    return profile;
  }
  return Error(ErrorKind::kConfig, "the AWS profile '", profile,
               "' is in neither the AWS config file nor the credentials file");
}

arrow::Result<Keys> CheckKeys(Keys keys, std::string_view source) {
  if (keys.id.empty() || keys.secret.empty()) {
    return Error(ErrorKind::kConfig, source, " lacks the ",
                 keys.id.empty() ? "access key id (aws_access_key_id)"
                                 : "secret access key (aws_secret_access_key)",
                 "; give both keys or neither");
  }
  if (std::ranges::any_of(keys.id + keys.secret + keys.session_token,
                          [](unsigned char c) { return std::iscntrl(c) != 0; })) {
    return Error(ErrorKind::kConfig, source,
                 " has an AWS key or session token with a line break or control character in it");
  }
  return keys;
}

arrow::Result<Keys> ResolveKeys(const S3Options& options) {
  const Keys given{options.access_key_id, options.secret_access_key, options.session_token};
  if (!FirstSet({given.id, given.secret, given.session_token}).empty()) {
    return CheckKeys(given, "the configuration");
  }
  const Keys inherited{GetEnv("AWS_ACCESS_KEY_ID"), GetEnv("AWS_SECRET_ACCESS_KEY"),
                       GetEnv("AWS_SESSION_TOKEN")};
  if (!options.profile.empty() || inherited.id.empty()) return Keys{};
  return CheckKeys(inherited, "the environment");
}

arrow::Result<RetryPolicy> ResolveRetry(const std::string& profile) {
  const std::string text =
      FirstSet({GetEnv("AWS_MAX_ATTEMPTS"), GetCachedConfigValue(profile, "max_attempts")});
  if (text.empty()) return RetryPolicy{};
  int attempts = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, attempts).ptr != end || attempts < 1) {
    return Error(ErrorKind::kConfig,
                 "AWS_MAX_ATTEMPTS, or the profile's max_attempts, must be a whole number from 1");
  }
  return RetryPolicy{.max_attempts = attempts, .patience = std::chrono::milliseconds::max()};
}

std::optional<std::string> PartOf(const CURLU* url, CURLUPart part) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, CURLU_NO_DEFAULT_PORT) != CURLUE_OK) return std::nullopt;
  const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
  return text;
}

struct BucketAddress {
  std::string url;
  bool on_aws;
};

arrow::Result<BucketAddress> AddressAtEndpoint(const std::string& endpoint,
                                               const std::string& bucket) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  const bool parsed = curl_url_set(url.get(), CURLUPART_URL, endpoint.c_str(), 0) == CURLUE_OK;
  const std::optional<std::string> scheme = PartOf(url.get(), CURLUPART_SCHEME);
  // A password may hold a slash, and then reads as a path. So any '@' is refused.
  if (endpoint.find('@') != std::string::npos) {
    return Error(ErrorKind::kConfig,
                 "the S3 endpoint holds a user name or password; give them as the access keys");
  }
  if (!parsed || (scheme != "http" && scheme != "https") ||
      endpoint.find_first_of("?#") != std::string::npos) {
    return Error(ErrorKind::kConfig,
                 "the S3 endpoint is not a URL such as https://host or http://host:9000");
  }
  if (scheme == "http" && EnvIsOneOf("AWS_ALLOW_HTTP", {"false", "0", "no", "n", "off"})) {
    return Error(ErrorKind::kConfig, "the S3 endpoint is plain http, which AWS_ALLOW_HTTP forbids");
  }
  const std::string host = PartOf(url.get(), CURLUPART_HOST).value_or("");
  const bool in_host = EnvIsTrue("AWS_VIRTUAL_HOSTED_STYLE_REQUEST");
  if (in_host && !host.starts_with(bucket + ".")) {
    curl_url_set(url.get(), CURLUPART_HOST, (bucket + "." + host).c_str(), 0);
  }
  std::string base = PartOf(url.get(), CURLUPART_URL).value_or(endpoint);
  while (base.ends_with('/')) base.pop_back();
  return BucketAddress{
      .url = in_host ? base : base + "/" + bucket,
      .on_aws = host.ends_with(".amazonaws.com") || host.ends_with(".amazonaws.com.cn")};
}

arrow::Result<BucketAddress> AddressOnAws(const Settings& settings) {
  Aws::S3::Endpoint::S3EndpointProvider provider;
  provider.InitBuiltInParameters(SdkConfiguration(settings.profile, settings.region));
  const auto outcome = provider.ResolveEndpoint({{"Bucket", settings.bucket}});
  if (!outcome.IsSuccess()) {
    return Error(ErrorKind::kConfig, "cannot address the bucket '", settings.bucket,
                 "' on AWS: ", outcome.GetError().GetMessage());
  }
  return BucketAddress{.url = outcome.GetResult().GetURL(), .on_aws = true};
}

}  // namespace

arrow::Result<Settings> ResolveSettings(std::string_view bucket, const S3Options& options) {
  if (!IsName(bucket, ".-_")) {
    return Error(ErrorKind::kConfig,
                 "the S3 bucket's name must be letters, digits, '.', '-' and '_', as in "
                 "s3://bucket/prefix");
  }
  StartSdk();
  Settings settings;
  settings.bucket = bucket;
  ARROW_ASSIGN_OR_RAISE(settings.profile, ResolveProfile(options));
  ARROW_ASSIGN_OR_RAISE(settings.keys, ResolveKeys(options));
  settings.anonymous = options.access_key_id.empty() && EnvIsTrue("AWS_SKIP_SIGNATURE");
  settings.requester_pays =
      EnvIsTrue("AWS_REQUEST_PAYER") || EnvIsOneOf("AWS_REQUEST_PAYER", {"requester"});
  ARROW_ASSIGN_OR_RAISE(settings.retry, ResolveRetry(settings.profile));

  settings.region = FirstSet({options.region, GetEnv("AWS_REGION"), GetEnv("AWS_DEFAULT_REGION"),
                              GetCachedConfigValue(settings.profile, "region"), "us-east-1"});
  if (!IsName(settings.region, "-_")) {
    return Error(ErrorKind::kConfig, "the AWS region is not a name such as us-east-1");
  }

  settings.ca_file =
      FirstSet({GetEnv("AWS_CA_BUNDLE"), GetCachedConfigValue(settings.profile, "ca_bundle")});
  if (!settings.ca_file.empty() && access(settings.ca_file.c_str(), R_OK) != 0) {
    return Error(ErrorKind::kConfig, "cannot read ", settings.ca_file,
                 ", which AWS_CA_BUNDLE or the profile's ca_bundle names");
  }

  const std::string endpoint = FirstSet(
      {options.endpoint, Aws::Config::EndpointResolver::EndpointSource("s3", settings.profile),
       GetEnv("AWS_ENDPOINT")});
  ARROW_ASSIGN_OR_RAISE(
      const BucketAddress address,
      endpoint.empty() ? AddressOnAws(settings) : AddressAtEndpoint(endpoint, settings.bucket));
  settings.bucket_url = address.url;
  settings.checksum = options.checksum;
  if (settings.checksum == Checksum::kAuto) {
    settings.checksum = address.on_aws ? Checksum::kCrc32c : Checksum::kMd5;
  }
  return settings;
}

}  // namespace sakia::s3
