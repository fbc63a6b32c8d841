#pragma once

#include <cstdint>

namespace sakia {

/// Where Arrow's buffers come from.
enum class BufferHeap : uint8_t {
  kSystem,
  /// For a steady stream of large buffers that are each used once. glibc cannot reuse the hole that
  /// an aligned block leaves for another of its size, so its heap would grow to three times the
  /// need.
  kJemalloc,
};

/// Sets up the process's heap for buffers that one thread fills and another frees. Call it first
/// thing in a program.
void TuneAllocator(BufferHeap heap = BufferHeap::kSystem);

}  // namespace sakia
