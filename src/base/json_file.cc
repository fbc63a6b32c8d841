#include "base/json_file.h"

#include <algorithm>
#include <cerrno>
#include <format>
#include <fstream>
#include <system_error>

#include "sakia/error.h"

namespace sakia {

using Json = nlohmann::json;

arrow::Result<Json> ParseJsonObject(const std::string& text, std::string_view source) {
  try {
    Json parsed = Json::parse(text);
    if (parsed.is_object()) return parsed;
    return Error(ErrorKind::kConfig, source, " does not hold a JSON object");
  } catch (const Json::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
    return Error(ErrorKind::kConfig, source, " is not valid JSON in UTF-8, at line ",
                 std::ranges::count(before, '\n') + 1, ", column ",
                 before.size() - before.rfind('\n'));
  } catch (const Json::out_of_range&) {
    return Error(ErrorKind::kConfig, source, " holds a number that is too large");
  }
}

arrow::Result<Json> ReadJsonObject(const std::filesystem::path& file) {
  if (std::error_code ignored;
      file.string().find('"') != std::string::npos && !std::filesystem::exists(file, ignored)) {
    return Error(ErrorKind::kConfig, "--config takes the name of a file, not JSON text");
  }
  const std::string source = std::format("the configuration file '{}'", file.string());
  std::ifstream input(file);
  std::string text;
  if (!std::getline(input, text, '\0') && !input.eof()) {
    return Error(ErrorKind::kConfig, "cannot read ", source, ": ",
                 std::system_category().message(errno));
  }
  return ParseJsonObject(text, source);
}

}  // namespace sakia
