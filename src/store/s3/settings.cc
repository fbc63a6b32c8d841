#include "store/s3/settings.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include <aws/core/config/ConfigAndCredentialsCacheManager.h>
#include <aws/core/config/EndpointResolver.h>
#include <unistd.h>

#include "sakia/error.h"
#include "store/environment.h"
#include "store/s3/address.h"
#include "store/s3/sdk.h"

namespace sakia::s3 {
namespace {

using Aws::Config::GetCachedConfigValue;
using Aws::Config::EndpointResolver::EndpointSource;

constexpr size_t kMaxRoles = 16;
/// curl takes no more than 18 hours, and completing an upload gets ten times this.
constexpr std::chrono::hours kMaxStall{1};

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

Keys InheritedKeys() {
  return {GetEnv("AWS_ACCESS_KEY_ID"), GetEnv("AWS_SECRET_ACCESS_KEY"),
          GetEnv("AWS_SESSION_TOKEN")};
}

arrow::Result<Keys> ResolveKeys(const S3Options& options) {
  const Keys given{options.access_key_id, options.secret_access_key, options.session_token};
  if (!FirstSet({given.id, given.secret, given.session_token}).empty()) {
    return CheckKeys(given, "the configuration");
  }
  const Keys inherited = InheritedKeys();
  if (!options.profile.empty() || inherited.id.empty()) return Keys{};
  return CheckKeys(inherited, "the environment");
}

arrow::Result<int> ParseCount(const std::string& text, std::string_view name) {
  int count = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr == end && count >= 1) return count;
  return Error(ErrorKind::kConfig, name, " must be a whole number from 1");
}

arrow::Status ResolvePatience(Settings& settings) {
  if (const std::string text = GetEnv("SAKIA_STALL_SECONDS"); !text.empty()) {
    ARROW_ASSIGN_OR_RAISE(const int seconds, ParseCount(text, "SAKIA_STALL_SECONDS"));
    settings.stall_timeout =
        std::min<std::chrono::seconds>(std::chrono::seconds(seconds), kMaxStall);
  }
  const std::string text = FirstSet(
      {GetEnv("AWS_MAX_ATTEMPTS"), GetCachedConfigValue(settings.profile, "max_attempts")});
  if (text.empty()) return arrow::Status::OK();
  settings.retry.patience = std::chrono::milliseconds::max();
  return ParseCount(text, "AWS_MAX_ATTEMPTS, or the profile's max_attempts,")
      .Value(&settings.retry.max_attempts);
}

std::string ProfileValue(const std::string& profile, const std::string& key) {
  return FirstSet({Aws::Config::GetCachedCredentialsProfile(profile).GetValue(key),
                   GetCachedConfigValue(profile, key)});
}

/// Follows `source_profile` down to keys. The SDK would too, but always at AWS's own STS.
arrow::Status FollowProfileRoles(Settings& settings) {
  std::string& profile = settings.keys_profile;
  while (settings.keys.id.empty()) {
    const Role role{ProfileValue(profile, "role_arn"), ProfileValue(profile, "external_id"),
                    ProfileValue(profile, "role_session_name"),
                    ProfileValue(profile, "duration_seconds")};
    const std::string source = ProfileValue(profile, "source_profile");
    const bool from_environment = ProfileValue(profile, "credential_source") == "Environment";
    if (role.arn.empty() || (source.empty() && !from_environment)) break;
    if (settings.roles.size() == kMaxRoles) {
      return Error(ErrorKind::kConfig, "the source_profile of the AWS profile '", settings.profile,
                   "' leads in a circle");
    }
    settings.roles.insert(settings.roles.begin(), role);
    if (from_environment)
      return CheckKeys(InheritedKeys(), "the environment").Value(&settings.keys);
    profile = source;
    // A source's own keys beat its role, so a profile may name itself.
    const Aws::Auth::AWSCredentials own = Aws::Config::GetCachedCredentials(profile);
    settings.keys = {own.GetAWSAccessKeyId(), own.GetAWSSecretKey(), own.GetSessionToken()};
  }
  return arrow::Status::OK();
}

arrow::Status ResolveRoles(const S3Options& options, Settings& settings) {
  settings.keys_profile = settings.profile;
  ARROW_RETURN_NOT_OK(FollowProfileRoles(settings));
  if (!options.role_arn.empty()) {
    if (!options.role_arn.starts_with("arn:")) {
      return Error(ErrorKind::kConfig,
                   "the role is not an ARN such as arn:aws:iam::123456789012:role/writer");
    }
    settings.roles.push_back({options.role_arn, options.external_id});
  } else if (!options.external_id.empty()) {
    return Error(ErrorKind::kConfig, "an external id is given, but no role to assume with it");
  }
  if (settings.roles.empty()) return arrow::Status::OK();
  const std::string endpoint =
      FirstSet({options.sts_endpoint, EndpointSource("sts", settings.profile)});
  return StsUrl(endpoint, settings.region).Value(&settings.sts_url);
}

/// Google's API is S3's at another address. The `GS_*` variables let one run reach both.
arrow::Result<S3Options> ForGoogle(S3Options options, const std::string& aws_endpoint) {
  if (!options.role_arn.empty() || options.checksum == Checksum::kCrc32c) {
    return Error(ErrorKind::kConfig,
                 "Google's S3-compatible API takes neither a role nor the checksum crc32c");
  }
  const bool own_keys = options.access_key_id.empty() && options.profile.empty() &&
                        !GetEnv("GS_ACCESS_KEY_ID").empty();
  if (own_keys) {
    options.access_key_id = GetEnv("GS_ACCESS_KEY_ID");
    options.secret_access_key = GetEnv("GS_SECRET_ACCESS_KEY");
    if (options.secret_access_key.empty()) {
      return Error(ErrorKind::kConfig, "GS_ACCESS_KEY_ID is set, but GS_SECRET_ACCESS_KEY is not");
    }
  }
  options.endpoint = FirstSet({options.endpoint, GetEnv("GS_ENDPOINT_URL"),
                               own_keys ? "" : aws_endpoint, "https://storage.googleapis.com"});
  options.region = FirstSet({options.region, kAnyRegion});
  return options;
}

}  // namespace

bool IsRegion(std::string_view text) { return IsName(text, "-_"); }

arrow::Result<Settings> ResolveSettings(std::string_view bucket, const S3Options& given,
                                        Vendor vendor) {
  StartSdk();
  Settings settings;
  settings.vendor = vendor;
  settings.bucket = bucket;
  ARROW_ASSIGN_OR_RAISE(settings.profile, ResolveProfile(given));
  const std::string inherited_endpoint =
      FirstSet({EndpointSource("s3", settings.profile), GetEnv("AWS_ENDPOINT")});
  ARROW_ASSIGN_OR_RAISE(const S3Options options,
                        vendor == Vendor::kGoogle ? ForGoogle(given, inherited_endpoint) : given);

  ARROW_ASSIGN_OR_RAISE(settings.keys, ResolveKeys(options));
  settings.anonymous =
      options.access_key_id.empty() && options.role_arn.empty() && EnvIsTrue("AWS_SKIP_SIGNATURE");
  settings.requester_pays =
      EnvIsTrue("AWS_REQUEST_PAYER") || EnvIsOneOf("AWS_REQUEST_PAYER", {"requester"});
  ARROW_RETURN_NOT_OK(ResolvePatience(settings));

  settings.region = FirstSet({options.region, GetEnv("AWS_REGION"), GetEnv("AWS_DEFAULT_REGION"),
                              GetCachedConfigValue(settings.profile, "region"), kFirstRegion});
  if (!IsRegion(settings.region)) {
    return Error(ErrorKind::kConfig, "the AWS region is not a name such as us-east-1");
  }
  ARROW_RETURN_NOT_OK(ResolveRoles(options, settings));

  settings.ca_file =
      FirstSet({GetEnv("AWS_CA_BUNDLE"), GetCachedConfigValue(settings.profile, "ca_bundle")});
  if (!settings.ca_file.empty() && access(settings.ca_file.c_str(), R_OK) != 0) {
    return Error(ErrorKind::kConfig, "cannot read ", settings.ca_file,
                 ", which AWS_CA_BUNDLE or the profile's ca_bundle names");
  }

  const std::string endpoint = FirstSet({options.endpoint, inherited_endpoint});
  settings.custom_endpoint = !endpoint.empty();
  settings.addressing = options.addressing;
  ARROW_ASSIGN_OR_RAISE(const BucketAddress address, endpoint.empty()
                                                         ? AddressOnAws(settings, settings.region)
                                                         : AddressAtEndpoint(settings, endpoint));
  settings.bucket_url = address.url;
  settings.checksum = options.checksum;
  if (settings.checksum == Checksum::kAuto) {
    settings.checksum = address.on_aws ? Checksum::kCrc32c : Checksum::kMd5;
  }
  return settings;
}

}  // namespace sakia::s3
