// Where the keys that sign a request come from.
#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <string>

#include <arrow/result.h>

#include "store/s3/assumed_role.h"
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

  /// For keys that the store calls expired. Returns whether there are others now.
  bool Replace(const Keys& expired);

 private:
  arrow::Result<Keys> FromProvider();

  const std::string profile_;
  const std::shared_ptr<Aws::Auth::AWSCredentialsProvider> provider_;
  std::atomic<bool> ever_found_ = false;
  std::list<AssumedRole> roles_;
};

}  // namespace sakia::s3
