#include "pipeline/report/log_format.h"

#include <charconv>
#include <cstdio>
#include <string>

#include <arrow/util/io_util.h>
#include <arrow/util/string.h>

#include "base/log_writer.h"
#include "format/temporal.h"
#include "pipeline/report/json_line.h"
#include "sakia/log.h"

namespace sakia::pipeline {
namespace {

/// `RUST_LOG` is a list such as `warn,pramen=debug`; the last level that applies to Pramen counts.
std::string LevelOfRustLog(std::string_view directives) {
  std::string level;
  for (const std::string_view directive : arrow::internal::SplitString(directives, ',')) {
    const size_t equals = directive.find('=');
    if (equals == std::string_view::npos || directive.starts_with("pramen")) {
      level = arrow::internal::AsciiToLower(directive.substr(equals + 1));
    }
  }
  if (level == "warn") return "warning";
  if (level == "trace") return "debug";
  return level == "off" ? "critical" : level;
}

Json NumberOrText(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? Json(number) : Json(text);
}

void WriteJson(std::string_view level, std::string_view text) {
  Json line{{"timestamp", InstantText(Now()) + 'Z'},
            {"level", level == "WARNING" ? "WARN" : level},
            {"target", "sakia"},
            {"message", ""}};
  for (size_t space = 0; (space = text.rfind(' ')) != std::string_view::npos;) {
    const std::string_view word = text.substr(space + 1);
    const size_t key_end = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz_");
    if (key_end == 0 || key_end == std::string_view::npos || word[key_end] != '=') break;
    const std::string key(word.substr(0, key_end));
    // Pramen's upsert event has a `target` of its own, which must not hide the logger's.
    line[line.contains(key) ? key + "_name" : key] = NumberOrText(word.substr(key_end + 1));
    text = text.substr(0, space);
  }
  line["message"] = text;
  std::fputs(JsonLine(line).c_str(), stderr);
}

}  // namespace

void StartLog(LogFormat format) {
  using arrow::internal::GetEnvVar;
  ConfigureLog("sakia",
               GetEnvVar("LOGLEVEL").ValueOr(LevelOfRustLog(GetEnvVar("RUST_LOG").ValueOr(""))));
  if (format == LogFormat::kJson) SetLogWriter(WriteJson);
  if (format == LogFormat::kSilent) SetLogWriter([](std::string_view, std::string_view) {});
}

}  // namespace sakia::pipeline
