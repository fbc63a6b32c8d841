// Threads that run tasks in the order of their submission.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace sakia {

/// The cores that this process may use.
int UsableCores();

/// Starts a thread only when a task finds none idle, so a small job pays for few.
class WorkerPool {
 public:
  explicit WorkerPool(int max_threads) : max_threads_(max_threads) {}
  /// Finishes every submitted task first.
  ~WorkerPool();

  /// Safe on any thread, a worker's too.
  template <typename Task>
  std::future<std::invoke_result_t<Task>> Submit(Task task) {
    std::packaged_task<std::invoke_result_t<Task>()> packaged(std::move(task));
    auto result = packaged.get_future();
    Enqueue(std::move(packaged));
    return result;
  }

 private:
  void Enqueue(std::move_only_function<void()> task);
  void Work();

  const size_t max_threads_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::move_only_function<void()>> tasks_;
  std::vector<std::thread> threads_;
  size_t idle_threads_ = 0;
  bool closing_ = false;
};

}  // namespace sakia
