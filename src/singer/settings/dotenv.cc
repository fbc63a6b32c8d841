#include "singer/settings/dotenv.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <arrow/util/io_util.h>

#include "base/text_file.h"
#include "sakia/error.h"

namespace sakia {
namespace {

constexpr std::string_view kBlank = " \t";

void Skip(std::string_view& text, std::string_view letters) {
  text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
}

std::string_view TakeUntil(std::string_view& text, std::string_view letters) {
  const std::string_view taken = text.substr(0, text.find_first_of(letters));
  text.remove_prefix(taken.size());
  return taken;
}

/// It may span lines. Nothing if the quote is never closed.
std::optional<std::string> TakeQuoted(std::string_view& text) {
  const char quote = text.front();
  const std::string_view escapes = quote == '"' ? "\\\"nrt" : "\\'";
  const std::string_view meanings = quote == '"' ? "\\\"\n\r\t" : "\\'";
  std::string value;
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at] == quote) {
      text.remove_prefix(at + 1);
      return value;
    }
    const bool may_escape = text[at] == '\\' && at + 1 < text.size();
    if (const size_t known = may_escape ? escapes.find(text[at + 1]) : escapes.size();
        known < escapes.size()) {
      value += meanings[known];
      ++at;
    } else {
      value += text[at];
    }
  }
  return std::nullopt;
}

/// Takes what follows the `=`, to the end of its line.
std::optional<std::string> TakeValue(std::string_view& text) {
  const std::string_view spaced = text;
  Skip(text, kBlank);
  if (text.starts_with('"') || text.starts_with('\'')) {
    std::optional<std::string> value = TakeQuoted(text);
    Skip(text, kBlank);
    const std::string_view rest = TakeUntil(text, "\n");
    return rest.empty() || rest.starts_with('#') ? value : std::nullopt;
  }
  text = spaced;
  std::string_view value = TakeUntil(text, "\n");
  value = value.substr(0, std::min(value.find(" #"), value.find("\t#")));
  Skip(value, kBlank);
  return std::string(value.substr(0, value.find_last_not_of(kBlank) + 1));
}

/// Takes one line, or more for a value in quotes. False if it is no assignment, comment or blank.
bool TakeEntry(std::string_view& text, std::map<std::string, std::string>& variables) {
  if (text.starts_with('#')) return !TakeUntil(text, "\n").empty();
  if (text.starts_with("export ")) TakeUntil(text, " ");
  Skip(text, kBlank);
  const std::string name(TakeUntil(text, "= \t\n"));
  Skip(text, kBlank);
  if (name.empty() || !text.starts_with('=')) return text.empty() || text.starts_with('\n');
  text.remove_prefix(1);
  const std::optional<std::string> value = TakeValue(text);
  if (value) variables[name] = *value;
  return value.has_value();
}

}  // namespace

arrow::Result<std::map<std::string, std::string>> ParseDotEnv(std::string_view text) {
  const char* const first = text.data();
  std::map<std::string, std::string> variables;
  for (Skip(text, " \t\n"); !text.empty(); Skip(text, " \t\n")) {
    const char* const start = text.data();
    if (TakeEntry(text, variables)) continue;
    return Error(ErrorKind::kConfig, "line ", std::count(first, start, '\n') + 1,
                 " is not NAME=value, or a quote is open");
  }
  return variables;
}

arrow::Status LoadDotEnv(const std::filesystem::path& file) {
  // A Python environment is often a folder of this name.
  if (std::error_code ignored; !exists(file, ignored) || is_directory(file, ignored)) {
    return arrow::Status::OK();
  }
  const arrow::Result<std::string> text = ReadTextFile(file);
  if (!text.ok()) return MakeError(ErrorKind::kConfig, text.status().message());
  const auto variables = ParseDotEnv(*text);
  ARROW_RETURN_NOT_OK(InContext(file.string(), variables.status()));
  for (const auto& [name, value] : *variables) {
    if (arrow::internal::GetEnvVar(name).ok()) continue;
    ARROW_RETURN_NOT_OK(arrow::internal::SetEnvVar(name, value));
  }
  return arrow::Status::OK();
}

}  // namespace sakia
