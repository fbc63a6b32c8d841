#include "base/progress.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include <arrow/util/io_util.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/sleep.h"
#include "sakia/log.h"

namespace sakia {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kFirstBar{500};
constexpr milliseconds kBetweenBars{200};
constexpr milliseconds kBetweenLogLines{10'000};
constexpr size_t kBarCells = 20;
constexpr size_t kDefaultColumns = 80;

std::string FormatDuration(int64_t seconds) {
  if (seconds < 3600) return std::format("{}:{:02}", seconds / 60, seconds % 60);
  return std::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::string Bar(int64_t done, int64_t total) {
  if (total <= 0 || done > total) return "";
  const size_t full = kBarCells * done / total;
  return "[" + std::string(full, '#') + std::string(kBarCells - full, '.') + "] ";
}

/// A line that wraps could not be erased.
std::string CutToTerminal(const std::string& line) {
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return line.substr(0, (known ? size.ws_col : kDefaultColumns) - 1);
}

}  // namespace

Progress::Progress(Unit unit, std::optional<int64_t> total)
    : unit_(unit),
      total_(total.value_or(0)),
      thread_([this](const std::stop_token& stop) { Show(stop); }) {}

std::string Progress::Describe(Unit unit, int64_t done, int64_t total,
                               std::chrono::duration<double> elapsed) {
  const auto amount = [unit](auto count) {
    const auto number = static_cast<double>(count);
    return unit == Unit::kBytes ? FormatBytes(number) : std::format("{:.0f} rows", number);
  };
  const double rate = static_cast<double>(done) / elapsed.count();
  if (done == 0 || done > total) return std::format("{}, {}/s", amount(done), amount(rate));
  return std::format("{} of {} ({}%), {}/s, {} left", amount(done), amount(total),
                     100 * done / total, amount(rate),
                     FormatDuration(std::llround(static_cast<double>(total - done) / rate)));
}

void Progress::Show(const std::stop_token& stop) const {
  const auto start = std::chrono::steady_clock::now();
  const bool on_terminal =
      isatty(STDERR_FILENO) == 1 && arrow::internal::GetEnvVar("TERM").ValueOr("") != "dumb";
  milliseconds pause = on_terminal ? kFirstBar : kBetweenLogLines;
  while (Sleep(pause, stop)) {
    const int64_t done = done_;
    const int64_t total = total_;
    const std::string text = Describe(unit_, done, total, std::chrono::steady_clock::now() - start);
    if (on_terminal) {
      ShowStatusLine(CutToTerminal(Bar(done, total) + text));
      pause = kBetweenBars;
    } else {
      Log(LogLevel::kInfo, "progress: " + text);
    }
  }
  if (on_terminal) ShowStatusLine("");
}

std::string FormatBytes(double bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return std::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, kUnits[unit]);
}

}  // namespace sakia
