// The temporary keys of a role, from STS.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <string>

#include <arrow/result.h>

#include "store/s3/http.h"
#include "store/s3/settings.h"

namespace sakia::s3 {

/// Safe on any thread.
class AssumedRole {
 public:
  using KeySource = std::function<arrow::Result<Keys>()>;

  /// `caller` gives the keys that may assume the role. Sends no request.
  AssumedRole(const Settings& settings, Role role, KeySource caller);

  /// Renews the keys 15 minutes before they expire, or half way if they last under 30. If that
  /// fails, the old ones serve while they last.
  arrow::Result<Keys> Current();

  /// Makes `Current` renew `keys`, unless that has happened already.
  void Forget(const Keys& keys);

 private:
  using Clock = std::chrono::system_clock;

  arrow::Status Renew();

  const Role role_;
  const std::string url_;
  const std::string region_;
  const std::chrono::seconds stall_timeout_;
  const KeySource caller_;
  HttpClient http_;

  std::mutex mutex_;  ///< Guards the rest.
  Keys keys_;
  Clock::time_point renew_at_;
  Clock::time_point expire_at_;
  arrow::Status last_renewal_;
  Clock::time_point last_renewal_at_;
};

}  // namespace sakia::s3
