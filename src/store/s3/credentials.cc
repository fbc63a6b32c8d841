#include "store/s3/credentials.h"

#include <aws/core/auth/AWSCredentialsProvider.h>
#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/config/ConfigAndCredentialsCacheManager.h>

#include "sakia/error.h"
#include "store/s3/sdk.h"

namespace sakia::s3 {
namespace {

namespace auth = Aws::Auth;

/// The SDK's default chain without keys from the environment. `ResolveSettings` has weighed those,
/// and a profile in the options beats them.
class ProfileOrRoleChain final : public auth::AWSCredentialsProviderChain {
 public:
  explicit ProfileOrRoleChain(const Settings& settings) {
    auto configuration =
        SdkConfiguration(settings.keys_profile, settings.region).ResolveCredentialProviderConfig();
    configuration.imdsConfig.disableImds = false;
    const auth::DefaultAWSCredentialsProviderChain chain(configuration);
    for (const auto& provider : chain.GetProviders()) {
      if (!std::dynamic_pointer_cast<auth::EnvironmentAWSCredentialsProvider>(provider)) {
        AddProvider(provider);
      }
    }
  }
};

bool HasPlainKeys(const std::string& profile) {
  return !Aws::Config::GetCachedCredentials(profile).IsEmpty() &&
         Aws::Config::GetCachedCredentialsProfile(profile).GetRoleArn().empty() &&
         Aws::Config::GetCachedConfigValue(profile, "role_arn").empty();
}

std::shared_ptr<auth::AWSCredentialsProvider> MakeProvider(const Settings& settings) {
  if (const Keys& keys = settings.keys; !keys.id.empty() || settings.anonymous) {
    return std::make_shared<auth::SimpleAWSCredentialsProvider>(keys.id, keys.secret,
                                                                keys.session_token);
  }
  if (HasPlainKeys(settings.keys_profile)) {
    return std::make_shared<auth::ProfileConfigFileAWSCredentialsProvider>(
        settings.keys_profile.c_str());
  }
  StartSdkNetworking();
  return std::make_shared<ProfileOrRoleChain>(settings);
}

}  // namespace

Credentials::Credentials(const Settings& settings)
    : profile_(settings.keys_profile), provider_(MakeProvider(settings)) {
  for (const Role& role : settings.roles) {
    roles_.emplace_back(settings, role, [this, before = roles_.empty() ? nullptr : &roles_.back()] {
      return before ? before->Current() : FromProvider();
    });
  }
}

arrow::Result<Keys> Credentials::Current() {
  return roles_.empty() ? FromProvider() : roles_.back().Current();
}

bool Credentials::Replace(const Keys& expired) {
  if (!roles_.empty()) roles_.back().Forget(expired);
  const auto current = Current();
  return current.ok() &&
         (current->id != expired.id || current->session_token != expired.session_token);
}

arrow::Result<Keys> Credentials::FromProvider() {
  const auth::AWSCredentials found = provider_->GetAWSCredentials();
  if (!found.GetAWSAccessKeyId().empty() && !found.GetAWSSecretKey().empty()) {
    ever_found_ = true;
    return Keys{found.GetAWSAccessKeyId(), found.GetAWSSecretKey(), found.GetSessionToken()};
  }
  if (ever_found_) return Error(ErrorKind::kTemporary, "could not renew the AWS credentials");
  return Error(ErrorKind::kConfig, "found no AWS credentials in the profile '", profile_,
               "' or from a role; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, name a profile "
               "that has keys, or sign in again");
}

}  // namespace sakia::s3
