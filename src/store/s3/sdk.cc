#include "store/s3/sdk.h"

#include <memory>
#include <mutex>

#include <aws/core/Aws.h>
#include <aws/core/Globals.h>

#include "store/s3/sdk_http.h"

namespace sakia::s3 {

// The SDK is never shut down: that would only slow the exit, and break a store that outlives main.
void StartSdk() {
  static std::once_flag once;
  std::call_once(once, [] {
    Aws::SDKOptions options;
    // The defaults start threads and parse every system certificate. Requests go through curl.
    options.ioOptions.clientBootstrap_create_fn = [] { return nullptr; };
    options.ioOptions.tlsConnectionOptions_create_fn = [] { return nullptr; };
    options.httpOptions.httpClientFactory_create_fn = MakeSdkHttpFactory;
    Aws::InitAPI(options);
  });
}

void StartSdkNetworking() {
  namespace io = Aws::Crt::Io;
  static std::once_flag once;
  std::call_once(once, [] {
    io::EventLoopGroup loop(1);
    io::DefaultHostResolver resolver(loop, /*maxHosts=*/8, /*maxTTL=*/30);
    // Never destroyed, or its thread would be stopping while the libraries under it unload.
    static auto* const bootstrap = new io::ClientBootstrap(loop, resolver);
    Aws::SetDefaultClientBootstrap({bootstrap, [](io::ClientBootstrap*) {}});
    io::TlsContextOptions tls = io::TlsContextOptions::InitDefaultClient();
    Aws::SetDefaultTlsConnectionOptions(std::make_shared<io::TlsConnectionOptions>(
        io::TlsContext(tls, io::TlsMode::CLIENT).NewConnectionOptions()));
  });
}

Aws::S3::S3ClientConfiguration SdkConfiguration(const std::string& profile,
                                                const std::string& region) {
  Aws::S3::S3ClientConfiguration configuration(profile.c_str(), /*shouldDisableIMDS=*/true);
  configuration.profileName = profile;
  configuration.region = region;
  configuration.allowSystemProxy = true;
  return configuration;
}

}  // namespace sakia::s3
