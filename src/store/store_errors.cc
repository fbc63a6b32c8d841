#include "store/store_errors.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>

namespace sakia {

std::string QuoteServer(std::string text, std::vector<std::string_view> secrets) {
  constexpr size_t kMaxQuotedBytes = 500;
  constexpr std::string_view kMask = "***";
  // Longest first, since one may hold another.
  std::ranges::sort(secrets, std::greater(), &std::string_view::size);
  for (const std::string_view secret : secrets) {
    if (secret.empty()) continue;
    for (size_t at = text.find(secret); at != std::string::npos;
         at = text.find(secret, at + kMask.size())) {
      text.replace(at, secret.size(), kMask);
    }
  }
  std::ranges::replace_if(text, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return text.substr(0, kMaxQuotedBytes);
}

bool IsTemporaryHttpStatus(int status) {
  constexpr std::array kTemporary = {408, 429, 500, 502, 503, 504};
  return std::ranges::count(kTemporary, status) > 0;
}

}  // namespace sakia
