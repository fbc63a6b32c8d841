#include "store/retry.h"

#include <chrono>
#include <stop_token>

#include "support/status.h"

namespace sakia::test {
namespace {

using namespace std::chrono_literals;

class Retries : public testing::Test {
 protected:
  /// Retries a call that works after failing `failures` times.
  arrow::Status Run(int failures, ErrorKind kind = ErrorKind::kTemporary) {
    return Retry(policy, "s3://lake/a", [&] {
      return ++attempts > failures ? arrow::Status::OK() : Error(kind, "cause ", attempts);
    });
  }

  RetryPolicy policy{.max_attempts = 4, .first_pause = 1ms};
  int attempts = 0;
};

TEST_F(Retries, OutlastAPassingFault) {
  EXPECT_OK(Run(3));
  EXPECT_EQ(attempts, 4);
}

TEST_F(Retries, GiveUpWithTheLastCause) {
  EXPECT_THAT(Run(4), FailsWith(ErrorKind::kTemporary,
                                "gave up on s3://lake/a after 4 tries in 0 s: cause 4"));
}

TEST_F(Retries, LeaveOtherErrorsAlone) {
  EXPECT_THAT(Run(1, ErrorKind::kNotFound), FailsWith(ErrorKind::kNotFound, "s3://lake/a: cause"));
  EXPECT_EQ(attempts, 1);
}

TEST_F(Retries, PauseLongerEachTime) {
  policy.first_pause = 20ms;
  const auto start = std::chrono::steady_clock::now();
  EXPECT_OK(Run(3));
  EXPECT_GE(std::chrono::steady_clock::now() - start, 10ms + 20ms + 40ms);
}

TEST_F(Retries, EndWhenPatienceDoes) {
  policy.first_pause = 1h;
  EXPECT_THAT(Run(4), FailsWith(ErrorKind::kTemporary, "after 1 try"));
}

TEST_F(Retries, StopCutsAPauseShort) {
  policy = {.first_pause = 1h, .patience = 2h};
  std::stop_source stop;
  const auto attempt = [&] {
    stop.request_stop();
    return Error(ErrorKind::kTemporary, "busy");
  };
  EXPECT_TRUE(Retry(policy, "s3://lake/a", attempt, stop.get_token()).IsCancelled());
}

}  // namespace
}  // namespace sakia::test
