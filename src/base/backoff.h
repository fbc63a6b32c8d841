// The pauses between the attempts at something.
#pragma once

#include <algorithm>
#include <chrono>
#include <random>

namespace sakia {

class Backoff {
 public:
  using Pause = std::chrono::milliseconds;

  Backoff(Pause first, Pause longest) : full_(first), longest_(longest) {}

  /// Pauses double. Each is a random time between half of its length and all of it, so that runs
  /// which failed together do not come back together.
  Pause Next() {
    std::random_device random;
    const Pause pause(std::uniform_int_distribution(full_.count() / 2, full_.count())(random));
    full_ = std::min(full_ * 2, longest_);
    return pause;
  }

 private:
  Pause full_;
  Pause longest_;
};

}  // namespace sakia
