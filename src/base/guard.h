// Turns an exception into a status, at the edge of a thread or of code that is not ours.
#pragma once

#include <exception>
#include <new>

#include <arrow/status.h>

namespace sakia {

/// `work` returns an arrow::Status or an arrow::Result.
template <typename Work>
auto Guard(const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return arrow::Status::OutOfMemory("out of memory");
  } catch (const std::exception& error) {
    return arrow::Status::UnknownError(error.what());
  }
}

}  // namespace sakia
