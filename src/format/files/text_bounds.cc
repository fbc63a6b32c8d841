#include "format/files/text_bounds.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include <arrow/array/array_binary.h>
#include <arrow/util/bit_run_reader.h>
#include <arrow/util/endian.h>

namespace sakia {
namespace {

constexpr size_t kHeadBytes = 7;

/// A number that orders strings as far as their first `kHeadBytes` do. Its last byte is the length,
/// or `kHeadBytes + 1` for any longer string. Reads nothing at or past `limit`.
uint64_t HeadOf(std::string_view text, const char* limit) {
  uint64_t bytes = 0;
  if (limit - text.data() < std::ptrdiff_t{sizeof(bytes)}) {
    text.copy(reinterpret_cast<char*>(&bytes), kHeadBytes);
  } else {
    std::memcpy(&bytes, text.data(), sizeof(bytes));
  }
  const uint64_t kept = ~(UINT64_MAX >> (8 * std::min(text.size(), kHeadBytes)));
  return (arrow::bit_util::FromBigEndian(bytes) & kept) | std::min(text.size(), kHeadBytes + 1);
}

}  // namespace

// Two calls of memcmp for each value, as Arrow makes them, take a twentieth of a whole run.
std::optional<TextBounds> BoundsOf(const arrow::BinaryArray& text) {
  if (text.null_count() == text.length()) return std::nullopt;
  const char* const limit = text.GetView(text.length() - 1).end();
  TextBounds bounds;
  uint64_t least = UINT64_MAX - 1;
  uint64_t greatest = 0;
  const auto visit = [&](int64_t first, int64_t count) {
    for (int64_t i = first; i < first + count; ++i) {
      const std::string_view value = text.GetView(i);
      const uint64_t head = HeadOf(value, limit);
      // Only a long string can differ from one with the same head.
      const auto is_long = static_cast<uint64_t>(value.size() > kHeadBytes);
      if (head < least + is_long && (head < least || value < bounds.least)) {
        least = head;
        bounds.least = value;
      }
      if (head + is_long > greatest && (head > greatest || value > bounds.greatest)) {
        greatest = head;
        bounds.greatest = value;
      }
    }
  };
  arrow::internal::VisitSetBitRunsVoid(text.null_count() > 0 ? text.null_bitmap_data() : nullptr,
                                       text.offset(), text.length(), visit);
  return bounds;
}

}  // namespace sakia
