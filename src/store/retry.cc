#include "store/retry.h"

#include <format>
#include <optional>

#include "base/backoff.h"
#include "base/sleep.h"
#include "sakia/error.h"
#include "sakia/log.h"

namespace sakia {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

}  // namespace

arrow::Status Retry(const RetryPolicy& policy, std::string_view url,
                    const std::function<arrow::Status()>& attempt, const std::stop_token& stop) {
  const Clock::time_point start = Clock::now();
  std::optional<Clock::time_point> first_failure;
  Backoff backoff(policy.first_pause, policy.max_pause);
  std::stop_source either;
  const auto give_up = [&] { either.request_stop(); };
  const std::stop_callback on_own_stop(stop, give_up);
  const std::stop_callback on_policy_stop(policy.stop, give_up);
  for (int tries = 1; !either.stop_requested(); ++tries) {
    const arrow::Status status = attempt();
    if (KindOf(status) != ErrorKind::kTemporary) return InContext(url, status);

    const Clock::time_point now = Clock::now();
    if (!first_failure) first_failure = now;
    const milliseconds pause = backoff.Next();
    const auto failing_for = std::chrono::duration_cast<milliseconds>(now - *first_failure);
    if (tries >= policy.max_attempts || failing_for + pause > policy.patience) {
      const auto spent = std::chrono::round<std::chrono::seconds>(now - start);
      return InContext(std::format("gave up on {} after {} {} in {} s", url, tries,
                                   tries == 1 ? "try" : "tries", spent.count()),
                       status);
    }
    Log(LogLevel::kWarning,
        std::format("{}: {}; trying again in {} ms", url, status.message(), pause.count()));
    Sleep(pause, either.get_token());
  }
  return arrow::Status::Cancelled("stopped trying ", url);
}

}  // namespace sakia
