#include "base/json_file.h"

#include <algorithm>
#include <array>
#include <format>
#include <stdexcept>
#include <system_error>

#include "base/text_file.h"
#include "sakia/error.h"

namespace sakia {

using Json = nlohmann::ordered_json;

namespace {

constexpr size_t kMaxFileMib = 16;
constexpr int kMaxDepth = 64;
constexpr int kMaxMembers = 10'000;

/// The library copies a value by recursion, and searches an object from its start for each key.
/// Throwing is the only way to stop its parser.
class SizeCheck {
 public:
  bool operator()(int depth, Json::parse_event_t event, const Json& /*parsed*/) {
    using enum Json::parse_event_t;
    const bool opens = event == object_start || event == array_start;
    if (opens && depth >= kMaxDepth) {
      throw std::length_error(std::format("nests deeper than {} levels", kMaxDepth));
    }
    if (opens) keys_[depth + 1] = objects_[depth + 1] = 0;
    if ((event == key && ++keys_[depth] > kMaxMembers) ||
        (event == object_start && ++objects_[depth] > kMaxMembers)) {
      throw std::length_error(std::format("has over {} members in one place", kMaxMembers));
    }
    return true;
  }

 private:
  // In the object or list that is open at each depth.
  std::array<int, kMaxDepth + 1> keys_{};
  std::array<int, kMaxDepth + 1> objects_{};
};

}  // namespace

arrow::Result<Json> ParseJson(const std::string& text, std::string_view source) {
  try {
    return Json::parse(text, SizeCheck());
  } catch (const std::length_error& error) {
    return Error(ErrorKind::kConfig, source, " ", error.what());
  } catch (const Json::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
    return Error(ErrorKind::kConfig, source, " is not valid JSON in UTF-8, at line ",
                 std::ranges::count(before, '\n') + 1, ", column ",
                 before.size() - before.rfind('\n'));
  } catch (const Json::out_of_range&) {
    return Error(ErrorKind::kConfig, source, " holds a number that is too large");
  }
}

arrow::Result<Json> ParseJsonObject(const std::string& text, std::string_view source) {
  ARROW_ASSIGN_OR_RAISE(Json parsed, ParseJson(text, source));
  if (parsed.is_object()) return parsed;
  return Error(ErrorKind::kConfig, source, " does not hold a JSON object");
}

arrow::Result<Json> ReadJsonObject(const std::filesystem::path& file) {
  if (std::error_code ignored;
      file.string().contains('"') && !std::filesystem::exists(file, ignored)) {
    return Error(ErrorKind::kConfig, "--config takes the name of a file, not JSON text");
  }
  const arrow::Result<std::string> text = ReadTextFile(file, kMaxFileMib);
  if (!text.ok()) return MakeError(ErrorKind::kConfig, text.status().message());
  return ParseJsonObject(*text, std::format("the configuration file '{}'", file.string()));
}

}  // namespace sakia
