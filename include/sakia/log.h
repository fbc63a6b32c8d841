// Log lines on stderr, as `date time,ms | LEVEL | logger | text`. Safe on any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sakia {

enum class LogLevel : uint8_t { kDebug, kInfo, kWarning, kError, kCritical };

/// Names the logger and sets its level by name, in any case; another name means `info`.
/// Call it before other threads log.
void ConfigureLog(const std::string& logger, std::string_view level);

void Log(LogLevel level, std::string_view text);

/// Keeps `text` on the terminal's last line, below all log lines, until it is replaced. An empty
/// text removes it. Call it only when stderr is a terminal, with a text that fits on one line.
void ShowStatusLine(std::string text);

}  // namespace sakia
