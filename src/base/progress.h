// Shows how far a long job has come.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

namespace sakia {

/// While it lives, keeps a bar on stderr if that is a terminal, and otherwise logs a line every ten
/// seconds. A short job shows nothing. Keep one at a time. Safe on any thread.
class Progress {
 public:
  enum class Unit : uint8_t { kBytes, kRows };

  explicit Progress(Unit unit, std::optional<int64_t> total = std::nullopt);

  void Add(int64_t count) { done_.fetch_add(count, std::memory_order_relaxed); }
  /// For a total that is learnt on the way.
  void SetTotal(int64_t total) { total_ = total; }

  /// Such as `1.5 GiB of 6.0 GiB (25%), 300.0 MiB/s, 0:15 left`. A `total` of 0 is unknown.
  static std::string Describe(Unit unit, int64_t done, int64_t total,
                              std::chrono::duration<double> elapsed);

 private:
  void Show(const std::stop_token& stop) const;

  const Unit unit_;
  std::atomic<int64_t> done_ = 0;
  std::atomic<int64_t> total_;
  std::jthread thread_;  ///< Last, so that it stops first.
};

/// Such as `12 B` or `1.5 GiB`.
std::string FormatBytes(double bytes);

}  // namespace sakia
