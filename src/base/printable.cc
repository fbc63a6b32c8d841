#include "base/printable.h"

#include <cstdint>
#include <format>

namespace sakia {

std::string Printable(std::string_view text) {
  std::string shown;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool c1 = text[at] == '\xC2' && at + 1 < text.size() && (text[at + 1] & 0xE0) == 0x80;
    const auto code = static_cast<uint8_t>(text[c1 ? ++at : at]);
    if (c1 || code < ' ' || code == 0x7F) {
      shown += code == '\n' ? "\\n" : std::format("\\x{:02x}", code);
    } else {
      shown += text[at];
    }
  }
  return shown;
}

}  // namespace sakia
