// The one retry policy of every remote store.
#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <string_view>

#include <arrow/status.h>

namespace sakia {

struct RetryPolicy {
  int max_attempts = 8;
  /// See `Backoff`.
  std::chrono::milliseconds first_pause{400};
  std::chrono::milliseconds max_pause{30'000};
  /// No attempt starts later than this after the first failure.
  std::chrono::milliseconds patience{120'000};
  /// As the `stop` of `Retry`, for every call.
  std::stop_token stop{};
};

/// Repeats `attempt`, which must be safe to repeat, while it fails with `ErrorKind::kTemporary`.
/// An error keeps its kind and gains `url`. A request on `stop` ends the retries at once.
arrow::Status Retry(const RetryPolicy& policy, std::string_view url,
                    const std::function<arrow::Status()>& attempt,
                    const std::stop_token& stop = {});

}  // namespace sakia
