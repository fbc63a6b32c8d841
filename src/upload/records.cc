#include "upload/records.h"

#include <utility>

#include "base/json_file.h"
#include "store/write_options.h"

namespace sakia {
namespace {

constexpr int64_t kReadBytes = 256 << 10;
constexpr size_t kMaxLineBytes = 256 << 20;

std::string* MemberOf(TextRecord& record, const std::string& folded_name) {
  if (folded_name == "name") return &record.name;
  if (folded_name == "value") return &record.value;
  return folded_name == "contenttype" ? &record.content_type : nullptr;
}

}  // namespace

arrow::Result<std::optional<std::string>> LineReader::Next() {
  while (!ended_) {
    ++line_number_;
    ARROW_ASSIGN_OR_RAISE(std::string line, ReadLine());
    if (line.find_first_not_of(" \t\r") != std::string::npos) return line;
  }
  return std::nullopt;
}

arrow::Result<std::string> LineReader::ReadLine() {
  std::string line;
  while (!ended_) {
    const size_t end = buffer_.find('\n', start_);
    line.append(buffer_, start_, end - start_);
    if (line.size() > kMaxLineBytes) {
      return arrow::Status::Invalid("line ", line_number_,
                                    " is longer than 256 MiB; send such content as a stream");
    }
    start_ = end + 1;
    if (end != std::string::npos) break;
    buffer_.resize(kReadBytes);
    ARROW_ASSIGN_OR_RAISE(const int64_t count, input_.Read(kReadBytes, buffer_.data()));
    buffer_.resize(count);
    start_ = 0;
    ended_ = count == 0;
  }
  return line;
}

arrow::Result<TextRecord> ParseRecord(const std::string& line) {
  const auto unsupported = [](std::string_view reason) {
    return arrow::Status::Invalid(
        "this input is not supported: ", reason,
        R"(; a record is {"Name": text, "Value": text, "ContentType": text})");
  };
  auto object = ParseJsonObject(line, "it");
  if (!object.ok()) return unsupported("it is not a JSON object in UTF-8");
  TextRecord record;
  bool has_value = false;
  for (const auto& [name, value] : object->items()) {
    std::string* member = MemberOf(record, Fold(name));
    if (!member || value.is_null()) continue;
    if (!value.is_string()) return unsupported("its " + name + " is not a string");
    *member = std::move(value.get_ref<std::string&>());
    has_value = has_value || member == &record.value;
  }
  if (!has_value) return unsupported("it has no Value");
  return record;
}

}  // namespace sakia
