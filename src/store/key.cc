#include "store/key.h"

#include <ranges>

#include "sakia/store.h"

namespace sakia {

arrow::Status CheckKeyParts(std::string_view key) {
  if (key.empty()) return arrow::Status::Invalid("the key is empty");
  if (key.contains('\0')) return arrow::Status::Invalid("a key holds a NUL");
  for (const auto range : std::views::split(key, '/')) {
    const std::string_view part(range.begin(), range.end());
    if (part.empty() || part == "." || part == "..") {
      return arrow::Status::Invalid("key '", key, "' has an empty, '.' or '..' part");
    }
  }
  return arrow::Status::OK();
}

arrow::Status CheckKey(std::string_view key) {
  constexpr size_t kMaxKeyBytes = 1024;
  ARROW_RETURN_NOT_OK(CheckKeyParts(key));
  if (key.size() <= kMaxKeyBytes) return arrow::Status::OK();
  return arrow::Status::Invalid("key '", key, "' has ", key.size(), " bytes; the limit is ",
                                kMaxKeyBytes);
}

}  // namespace sakia
