#include "base/ahead.h"

namespace sakia {

WorkerPool& FetchPool() {
  static WorkerPool pool(kMaxFetches);
  return pool;
}

WorkerPool& ComputePool() {
  static WorkerPool pool(UsableCores());
  return pool;
}

}  // namespace sakia
