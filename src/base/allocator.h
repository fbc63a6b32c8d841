#pragma once

namespace sakia {

/// Sets up the process's heap for buffers that one thread fills and another frees. Call it first
/// thing in a program.
void TuneAllocator();

}  // namespace sakia
