// The HTTP client with which the AWS SDK signs in: SSO, container and instance roles.
#pragma once

#include <memory>

#include <aws/core/http/HttpClientFactory.h>

namespace sakia::s3 {

/// Makes the SDK's usual client, but trusting this machine's certificate authorities. The
/// credential providers configure their own clients, so there is no other way to tell them.
std::shared_ptr<Aws::Http::HttpClientFactory> MakeSdkHttpFactory();

}  // namespace sakia::s3
