#include "singer/settings/dotenv.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <arrow/util/io_util.h>

#include "sakia/error.h"

namespace sakia {
namespace {

constexpr std::string_view kBlank = " \t\r";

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
    } else if (!text.substr(at).starts_with("\r\n")) {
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
  const std::string name(TakeUntil(text, "= \t\r\n"));
  Skip(text, kBlank);
  if (name.empty() || !text.starts_with('=')) return text.empty() || text.starts_with('\n');
  text.remove_prefix(1);
  const std::optional<std::string> value = TakeValue(text);
  if (value) variables[name] = *value;
  return value.has_value();
}

}  // namespace

arrow::Status LoadDotEnv(const std::filesystem::path& file) {
  // A Python environment is often a folder of this name.
  if (std::error_code ignored; !exists(file, ignored) || is_directory(file, ignored)) {
    return arrow::Status::OK();
  }
  std::ifstream input(file);
  if (!input) return Error(ErrorKind::kConfig, "cannot read '", file.string(), "'");
  const std::string whole(std::istreambuf_iterator<char>(input), {});
  if (whole.find('\0') != std::string::npos) {
    return Error(ErrorKind::kConfig, "'", file.string(), "' is not UTF-8; it may be UTF-16");
  }
  std::string_view text = whole;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::map<std::string, std::string> variables;
  for (Skip(text, " \t\r\n"); !text.empty(); Skip(text, " \t\r\n")) {
    const char* const start = text.data();
    if (TakeEntry(text, variables)) continue;
    return Error(ErrorKind::kConfig, "'", file.string(), "', line ",
                 std::count(whole.data(), start, '\n') + 1,
                 " is not NAME=value, or a quote is open");
  }
  for (const auto& [name, value] : variables) {
    if (arrow::internal::GetEnvVar(name).ok()) continue;
    ARROW_RETURN_NOT_OK(arrow::internal::SetEnvVar(name, value));
  }
  return arrow::Status::OK();
}

}  // namespace sakia
