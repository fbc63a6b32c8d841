// The least and the greatest of a column's strings, by their bytes.
#pragma once

#include <optional>
#include <string_view>

#include <arrow/type_fwd.h>

namespace sakia {

struct TextBounds {
  std::string_view least;
  std::string_view greatest;
};

/// Borrows from `text`. Nothing if all its values are null.
std::optional<TextBounds> BoundsOf(const arrow::BinaryArray& text);

}  // namespace sakia
