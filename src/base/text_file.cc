#include "base/text_file.h"

#include <array>
#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>

#include <arrow/util/string.h>
#include <arrow/util/utf8.h>

#include "base/utf16.h"
#include "base/utf8.h"
#include "sakia/error.h"

namespace sakia {
namespace {

arrow::Result<std::string> ReadBytes(const std::filesystem::path& file, size_t max_mib) {
  std::ifstream input(file, std::ios::binary);
  std::string bytes;
  for (std::array<char, 4096> block{}; input;) {
    input.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<size_t>(input.gcount()));
    if (bytes.size() > max_mib << 20) {
      return Error(ErrorKind::kConfig, file.string(), " is over the limit of ", max_mib, " MiB");
    }
  }
  if (input.eof()) return bytes;
  return arrow::Status::IOError("cannot read ", file.string(), ": ",
                                std::system_category().message(errno));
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
    if (!arrow::util::ValidateUTF8(line) || line.contains('\0')) {
      return Error(ErrorKind::kConfig, "line ", number, " is not text in UTF-8; save it as UTF-8");
    }
  }
  return arrow::Status::OK();
}

}  // namespace

arrow::Result<std::string> ReadTextFile(const std::filesystem::path& file, size_t max_mib) {
  ARROW_ASSIGN_OR_RAISE(const std::string bytes, ReadBytes(file, max_mib));
  std::optional<Utf16Decoder> utf16 = Utf16Decoder::ForStart(bytes);
  const arrow::Result<std::string> decoded = utf16 ? utf16->Decode(bytes, /*is_last=*/true) : bytes;
  if (!decoded.ok()) return Error(ErrorKind::kConfig, file.string(), " is broken UTF-16");
  std::string text = WithLineFeeds(WithoutByteOrderMark(*decoded));
  ARROW_RETURN_NOT_OK(InContext(file.string(), CheckLines(text)));
  return text;
}

}  // namespace sakia
