#include "pipeline/source/path_columns.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <arrow/array/builder_binary.h>
#include <arrow/compute/cast.h>
#include <arrow/util/string.h>

#include "sakia/error.h"

namespace sakia::pipeline {
namespace {

constexpr std::string_view kObjectColumn = "_object";
constexpr std::string_view kHiveNull = "__HIVE_DEFAULT_PARTITION__";

/// Undoes Hive's `%2F`. A plus sign stays, and so does a `%` before anything but two hex digits.
std::string Unescape(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    uint8_t byte = 0;
    const bool escaped = text[at] == '%' && at + 2 < text.size() &&
                         arrow::ParseHexValue(text.data() + at + 1, &byte).ok();
    plain += escaped ? static_cast<char>(byte) : text[at];
    if (escaped) at += 2;
  }
  return plain;
}

std::vector<std::pair<std::string, std::string>> PartitionsOf(const ObjectSet& objects,
                                                              size_t object) {
  const std::string path = objects.written_folder() + objects.info(object).key;
  std::vector<std::string_view> folders = PartsOf(path);
  folders.pop_back();
  std::vector<std::pair<std::string, std::string>> partitions;
  for (const std::string_view folder : folders) {
    const size_t sign = folder.find('=');
    if (sign == 0 || sign == std::string_view::npos) continue;
    partitions.emplace_back(Unescape(folder.substr(0, sign)), Unescape(folder.substr(sign + 1)));
  }
  return partitions;
}

std::optional<std::string> ValueOf(const ObjectSet& objects, size_t object, std::string_view name) {
  if (name == kObjectColumn) return objects.info(object).key;
  std::optional<std::string> found;
  for (auto& [column, value] : PartitionsOf(objects, object)) {
    if (column == name && value != kHiveNull) found = std::move(value);
  }
  return found;
}

}  // namespace

std::vector<std::string> PathColumnNames(const ObjectSet& objects) {
  std::vector<std::string> names;
  std::set<std::string> seen = {std::string(kObjectColumn)};
  for (size_t object = 0; object < objects.size(); ++object) {
    for (auto& [name, value] : PartitionsOf(objects, object)) {
      if (seen.insert(name).second) names.push_back(std::move(name));
    }
  }
  names.emplace_back(kObjectColumn);
  return names;
}

arrow::Result<std::shared_ptr<arrow::Array>> PathColumn(const ObjectSet& objects,
                                                        const arrow::Field& field,
                                                        const Piece& piece) {
  arrow::StringBuilder builder;
  for (const auto [object, rows] : piece.origins) {
    const std::optional<std::string> value = ValueOf(objects, object, field.name());
    for (int64_t row = 0; row < rows; ++row) {
      ARROW_RETURN_NOT_OK(value ? builder.Append(*value) : builder.AppendNull());
    }
  }
  ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Array> texts, builder.Finish());
  const std::string context = "the path column '" + field.name() + "'";
  ARROW_RETURN_NOT_OK(InContext(context, texts->ValidateFull()));
  auto column = arrow::compute::Cast(*texts, field.type());
  ARROW_RETURN_NOT_OK(InContext(context, column.status()));
  return column;
}

}  // namespace sakia::pipeline
