#include "pipeline/front/text_file.h"

#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>

#include <arrow/util/string.h>
#include <arrow/util/utf8.h>

#include "sakia/error.h"

namespace sakia::pipeline {
namespace {

arrow::Result<std::string> ToUtf8(std::string bytes) {
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  if (!big_endian && !bytes.starts_with("\xFF\xFE")) return bytes;
  std::u16string units;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const auto high = static_cast<uint8_t>(bytes[big_endian ? at : at + 1]);
    const auto low = static_cast<uint8_t>(bytes[big_endian ? at + 1 : at]);
    units.push_back(static_cast<char16_t>(high * 256 + low));
  }
  return arrow::util::UTF16StringToUTF8(units);
}

std::string WithLineFeeds(std::string_view text) {
  std::string result;
  char previous = 0;
  for (const char c : text) {
    if (c != '\n' || previous != '\r') result += c == '\r' ? '\n' : c;
    previous = c;
  }
  return result;
}

arrow::Status CheckLines(std::string_view text) {
  arrow::util::InitializeUTF8();
  size_t number = 0;
  for (const std::string_view line : arrow::internal::SplitString(text, '\n')) {
    ++number;
    if (!arrow::util::ValidateUTF8(line) || line.find('\0') != std::string_view::npos) {
      return Error(ErrorKind::kConfig, "line ", number, " is not text in UTF-8; save it as UTF-8");
    }
  }
  return arrow::Status::OK();
}

}  // namespace

arrow::Result<std::string> ReadTextFile(const std::filesystem::path& file) {
  std::ifstream input(file, std::ios::binary);
  std::string bytes(kMaxTextFileBytes + 1, '\0');
  if (!input.read(bytes.data(), std::ssize(bytes)) && !input.eof()) {
    return arrow::Status::IOError("cannot read ", file.string(), ": ",
                                  std::system_category().message(errno));
  }
  bytes.resize(static_cast<size_t>(input.gcount()));
  if (bytes.size() > kMaxTextFileBytes) {
    return Error(ErrorKind::kConfig, file.string(), " is over the limit of 1 MiB");
  }
  const arrow::Result<std::string> decoded = ToUtf8(std::move(bytes));
  if (!decoded.ok()) return Error(ErrorKind::kConfig, file.string(), " is broken UTF-16");
  std::string text = WithLineFeeds(*decoded);
  if (constexpr std::string_view kMark = "\xEF\xBB\xBF"; text.starts_with(kMark)) {
    text.erase(0, kMark.size());
  }
  ARROW_RETURN_NOT_OK(InContext(file.string(), CheckLines(text)));
  return text;
}

}  // namespace sakia::pipeline
