#include "target_s3/partitions.h"

#include <chrono>
#include <map>
#include <string_view>
#include <utility>

#include "sakia/error.h"

namespace sakia {
namespace {

constexpr std::string_view kNoValue = "__HIVE_DEFAULT_PARTITION__";
/// The longest name that file systems take, and so that every reader can download.
constexpr size_t kMaxFolderBytes = 255;

/// As Hive's `escapePathName`.
void AppendEscaped(std::string_view text, std::string& out) {
  constexpr std::string_view kSpecial = "\"#%'*/:=?\\\x7F{[]^";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= ' ' && !kSpecial.contains(letter)) {
      out += letter;
    } else {
      out += {'%', "0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]};
    }
  }
}

/// In UTC; empty if the value is no date.
std::string DateText(const Value& value, size_t length) {
  const std::optional<Time> time = value.DateTime();
  if (!time) return {};
  const auto day = std::chrono::floor<std::chrono::days>(*time);
  const std::chrono::year_month_day date(day);
  std::string text = "0000-00-00-00";
  const auto put = [&](size_t end, int64_t number) {
    for (size_t at = end; at > 0 && number > 0; number /= 10)
      text[--at] = "0123456789"[number % 10];
  };
  put(4, static_cast<int>(date.year()));
  put(7, static_cast<unsigned>(date.month()));
  put(10, static_cast<unsigned>(date.day()));
  put(13, std::chrono::floor<std::chrono::hours>(*time - day).count());
  text.resize(length);
  return text;
}

}  // namespace

arrow::Result<PartitionField> PartitionField::Read(const std::string& text) {
  const std::map<std::string, size_t> lengths = {
      {"year", 4}, {"month", 7}, {"day", 10}, {"hour", 13}};
  const size_t colon = text.rfind(':');
  PartitionField field{text.substr(0, colon), {}};
  if (field.name.empty()) return arrow::Status::Invalid("a field has no name");
  AppendEscaped(field.name, field.folder_start);
  if (colon != std::string::npos) {
    const auto grain = lengths.find(text.substr(colon + 1));
    if (grain == lengths.end()) {
      return arrow::Status::Invalid("'", text, "' must end in :year, :month, :day or :hour");
    }
    field.folder_start += '_' + grain->first;
    field.date_length = grain->second;
  }
  field.folder_start += '=';
  return field;
}

Router MakePartitioner(std::vector<PartitionField> fields) {
  return [fields = std::move(fields)](const Value& record) -> arrow::Result<std::string> {
    std::string folders;
    for (const PartitionField& field : fields) {
      const size_t start = folders.size();
      const Value value = record[field.name];
      const std::string text =
          field.date_length > 0 ? DateText(value, field.date_length) : value.Text();
      folders += field.folder_start;
      AppendEscaped(text.empty() ? kNoValue : text, folders);
      if (folders.size() - start > kMaxFolderBytes) {
        return Error(ErrorKind::kInvalidRecord, "field '", field.name,
                     "' is too long for partition_by_field: a folder's name takes ",
                     kMaxFolderBytes, " bytes at most");
      }
      folders += '/';
    }
    return folders;
  };
}

}  // namespace sakia
