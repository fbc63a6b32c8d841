#pragma once

#include <cstddef>
#include <cstdint>

namespace sakia {

/// For our own buffers, in place of Arrow's 64. glibc cannot fit a block of a wider alignment into
/// the hole that another of its size left, so a long run would take up to twice the memory.
inline constexpr int64_t kHeapAlignment = alignof(std::max_align_t);

/// Where Arrow's buffers come from.
enum class BufferHeap : uint8_t {
  kSystem,
  /// For a steady stream of large buffers that Arrow makes itself, with its wide alignment.
  /// glibc's heap would grow to three times the need.
  kJemalloc,
};

/// Sets up the process's heap for buffers that one thread fills and another frees. Call it first
/// thing in a program.
void TuneAllocator(BufferHeap heap = BufferHeap::kSystem);

}  // namespace sakia
