#include "expression/values/unicode.h"

#include <memory>

#include <unicode/stringoptions.h>
#include <unicode/ucasemap.h>
#include <unicode/uchar.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

namespace sakia::expression {
namespace {

bool Has(std::string_view character, UProperty property) {
  return u_hasBinaryProperty(CodePoint(character), property) != 0;
}

int32_t MapCase(std::string_view text, Case wanted, char* out, int32_t room) {
  UErrorCode error = U_ZERO_ERROR;
  thread_local const std::unique_ptr<UCaseMap, decltype(&ucasemap_close)> map(
      ucasemap_open("", U_TITLECASE_WHOLE_STRING | U_TITLECASE_NO_BREAK_ADJUSTMENT, &error),
      ucasemap_close);
  const auto run = [&](auto* function) {
    return function(map.get(), out, room, text.data(), static_cast<int32_t>(text.size()), &error);
  };
  const int32_t size =
      wanted == Case::kCapitalized
          ? run(ucasemap_utf8ToTitle)
          : run(wanted == Case::kLower ? ucasemap_utf8ToLower : ucasemap_utf8ToUpper);
  if (error > U_ZERO_ERROR) Fail("the letter case cannot be changed: ", u_errorName(error));
  return size;
}

}  // namespace

std::string_view TakeLast(std::string_view& text) {
  size_t start = text.size() - 1;
  while (!StartsCharacter(text[start])) --start;
  const std::string_view last = text.substr(start);
  text.remove_suffix(last.size());
  return last;
}

size_t OffsetOf(std::string_view text, int64_t index) {
  std::string_view rest = text;
  for (; index > 0 && !rest.empty(); --index) TakeFirst(rest);
  return text.size() - rest.size();
}

bool IsUtf8(std::string_view text) {
  UErrorCode error = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<int32_t>(text.size()), &error);
  return error != U_INVALID_CHAR_FOUND;
}

int32_t CodePoint(std::string_view character) {
  UChar32 point = 0;
  size_t at = 0;
  U8_NEXT_UNSAFE(character, at, point);
  return point;
}

void AppendCodePoint(int64_t point, Text& out) {
  if (point < 0 || point > UCHAR_MAX_VALUE || U_IS_SURROGATE(point)) {
    Fail("the number is not that of a Unicode character");
  }
  char* const bytes = out.Extend(U8_LENGTH(point));
  size_t at = 0;
  U8_APPEND_UNSAFE(bytes, at, point);
}

bool IsSpace(std::string_view character) { return u_isspace(CodePoint(character)) != 0; }
bool IsLetter(std::string_view character) { return u_isalpha(CodePoint(character)) != 0; }
bool IsCased(std::string_view character) { return Has(character, UCHAR_CASED); }
bool IsNamePart(std::string_view character) { return Has(character, UCHAR_XID_CONTINUE); }
int DigitValue(std::string_view character) { return u_charDigitValue(CodePoint(character)); }

bool IsDigit(std::string_view character) {
  const int32_t type = u_getIntPropertyValue(CodePoint(character), UCHAR_NUMERIC_TYPE);
  return type == U_NT_DECIMAL || type == U_NT_DIGIT;
}

bool IsPrintable(std::string_view character) {
  return character == " " ||
         (U_GET_GC_MASK(CodePoint(character)) & (U_GC_C_MASK | U_GC_Z_MASK)) == 0;
}

void AppendInCase(std::string_view text, Case wanted, Text& out) {
  if (std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; })) {
    char* const letters = out.Extend(text.size());
    for (size_t i = 0; i < text.size(); ++i) {
      const bool upper = wanted == Case::kUpper || (wanted == Case::kCapitalized && i == 0);
      const bool flips = static_cast<uint8_t>(text[i] - (upper ? 'a' : 'A')) < 26;
      letters[i] = static_cast<char>(text[i] ^ (flips ? 0x20 : 0));
    }
    return;
  }
  const size_t start = out.size();
  const size_t room = 3 * text.size();  // No mapping grows more than that.
  out.Truncate(start + MapCase(text, wanted, out.Extend(room), static_cast<int32_t>(room)));
}

}  // namespace sakia::expression
