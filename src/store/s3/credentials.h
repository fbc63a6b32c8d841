// Where the keys that sign a request come from.
#pragma once

#include <atomic>
#include <memory>
#include <string>

#include <arrow/result.h>

#include "store/s3/settings.h"

namespace Aws::Auth {
class AWSCredentialsProvider;
}

namespace sakia::s3 {

/// Safe on any thread.
class Credentials {
 public:
  /// Sends no request.
  explicit Credentials(const Settings& settings);

  /// Renews keys that expire, so ask again for each attempt.
  arrow::Result<Keys> Current();

 private:
  const std::string profile_;
  const std::shared_ptr<Aws::Auth::AWSCredentialsProvider> provider_;
  std::atomic<bool> ever_found_ = false;
};

}  // namespace sakia::s3
