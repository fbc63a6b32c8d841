#include "sakia/log.h"

#include <array>
#include <cstdio>
#include <memory>
#include <mutex>
#include <utility>

#include <arrow/util/string.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/log_writer.h"

namespace sakia {
namespace {

constexpr std::array<std::string_view, 5> kLevelNames = {"DEBUG", "INFO", "WARNING", "ERROR",
                                                         "CRITICAL"};

struct Logger {
  Logger() { output.set_pattern("%Y-%m-%d %H:%M:%S,%e | %v"); }

  spdlog::logger output{"", std::make_shared<spdlog::sinks::stderr_sink_st>()};
  std::string name = "sakia";
  LogLevel threshold = LogLevel::kInfo;
  std::mutex mutex;  ///< Guards stderr and `status_line`.
  std::string status_line;
  LogWriter writer;
};

Logger& TheLogger() {
  static Logger logger;
  return logger;
}

void Draw(const std::string& status_line) {
  std::fputs(("\r\x1b[K" + status_line).c_str(), stderr);
}

}  // namespace

void ConfigureLog(const std::string& logger, std::string_view level) {
  TheLogger().name = logger;
  TheLogger().threshold = LogLevel::kInfo;
  for (size_t i = 0; i < kLevelNames.size(); ++i) {
    if (arrow::internal::AsciiEqualsCaseInsensitive(level, kLevelNames[i])) {
      TheLogger().threshold = static_cast<LogLevel>(i);
    }
  }
}

void SetLogWriter(LogWriter writer) { TheLogger().writer = std::move(writer); }

void Log(LogLevel level, std::string_view text) {
  Logger& logger = TheLogger();
  if (level < logger.threshold) return;
  std::scoped_lock lock(logger.mutex);
  if (!logger.status_line.empty()) Draw("");
  const std::string_view level_name = kLevelNames[static_cast<size_t>(level)];
  if (logger.writer) {
    logger.writer(level_name, text);
  } else {
    logger.output.info("{:<8} | {} | {}", level_name, logger.name, text);
  }
  if (!logger.status_line.empty()) Draw(logger.status_line);
}

void ShowStatusLine(std::string text) {
  Logger& logger = TheLogger();
  std::scoped_lock lock(logger.mutex);
  if (text != logger.status_line) Draw(text);
  logger.status_line = std::move(text);
}

}  // namespace sakia
