#pragma once

#include <map>
#include <optional>
#include <string>

#include <arrow/util/io_util.h>

#include "support/status.h"

namespace sakia::test {

/// Changes environment variables until it is destroyed. Use it while no other thread reads them.
class ScopedEnvironment {
 public:
  ScopedEnvironment() = default;
  ScopedEnvironment(const ScopedEnvironment&) = delete;
  ScopedEnvironment& operator=(const ScopedEnvironment&) = delete;
  ~ScopedEnvironment() {
    for (const auto& [name, value] : originals_) Apply(name, value);
  }

  /// No value unsets the variable.
  void Set(const std::string& name, const std::optional<std::string>& value) {
    const auto original = arrow::internal::GetEnvVar(name);
    originals_.emplace(name, original.ok() ? std::optional(*original) : std::nullopt);
    Apply(name, value);
  }

  /// Hides the machine's own AWS set-up, and keeps the SDK away from instance metadata.
  void IsolateFromAws() {
    for (const char* name : {"AWS_ACCESS_KEY_ID",
                             "AWS_SECRET_ACCESS_KEY",
                             "AWS_SESSION_TOKEN",
                             "AWS_PROFILE",
                             "AWS_DEFAULT_PROFILE",
                             "AWS_REGION",
                             "AWS_DEFAULT_REGION",
                             "AWS_ENDPOINT_URL",
                             "AWS_ENDPOINT_URL_S3",
                             "AWS_ENDPOINT_URL_STS",
                             "GS_ACCESS_KEY_ID",
                             "GS_ENDPOINT_URL",
                             "AWS_CA_BUNDLE",
                             "AWS_MAX_ATTEMPTS",
                             "AWS_ROLE_ARN",
                             "AWS_ENDPOINT",
                             "AWS_ALLOW_HTTP",
                             "AWS_VIRTUAL_HOSTED_STYLE_REQUEST",
                             "AWS_SKIP_SIGNATURE",
                             "AWS_REQUEST_PAYER",
                             "AWS_WEB_IDENTITY_TOKEN_FILE",
                             "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
                             "AWS_CONTAINER_CREDENTIALS_FULL_URI"}) {
      Set(name, std::nullopt);
    }
    Set("AWS_CONFIG_FILE", "/dev/null");
    Set("AWS_SHARED_CREDENTIALS_FILE", "/dev/null");
    Set("AWS_EC2_METADATA_DISABLED", "true");
    Set("no_proxy", "*");
  }

 private:
  static void Apply(const std::string& name, const std::optional<std::string>& value) {
    EXPECT_OK(value ? arrow::internal::SetEnvVar(name, *value) : arrow::internal::DelEnvVar(name));
  }

  std::map<std::string, std::optional<std::string>> originals_;
};

}  // namespace sakia::test
