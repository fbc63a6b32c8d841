#include "base/allocator.h"

#include <algorithm>
#include <cstdlib>

#include <malloc.h>

#include "base/worker_pool.h"

namespace sakia {

// With a heap per thread, as Arrow's allocator and glibc's defaults have, each thread keeps its
// own peak, which doubles the process's. Freed memory is kept for the next batch.
void TuneAllocator(BufferHeap heap) {
  // NOLINTBEGIN(concurrency-mt-unsafe): there is no other thread yet
  setenv("ARROW_DEFAULT_MEMORY_POOL", heap == BufferHeap::kSystem ? "system" : "jemalloc",
         /*replace=*/0);
  mallopt(M_ARENA_MAX, std::max(1, UsableCores() / 2));
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
}

}  // namespace sakia
