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
  // Gateways have codes of their own, such as Cloudflare's 520 to 524. These four do not pass: not
  // implemented, a wrong HTTP version, a full store, and a network that wants a sign-in.
  constexpr std::array kLasting = {501, 505, 507, 511};
  return status == 408 || status == 429 ||
         (status / 100 == 5 && std::ranges::count(kLasting, status) == 0);
}

}  // namespace sakia
