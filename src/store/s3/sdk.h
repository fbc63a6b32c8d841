// Starts the AWS SDK, no more of it than a run needs.
#pragma once

#include <string>

#include <aws/s3/S3ClientConfiguration.h>

namespace sakia::s3 {

/// Call it before any other use of the SDK. Safe to repeat, on any thread.
void StartSdk();

/// Adds the event loop and TLS context with which some credential providers reach AWS.
void StartSdkNetworking();

/// The SDK's own reading of the environment and of `profile`, without asking instance metadata.
Aws::S3::S3ClientConfiguration SdkConfiguration(const std::string& profile,
                                                const std::string& region);

}  // namespace sakia::s3
