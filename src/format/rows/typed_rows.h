// Rows of converted values, on their way to Arrow. They live in memory only.
//
// A row is a struct. A struct is its members that are not null, in any order, each as its number
// and its value; then `kEndTag`. A list is its items, each as `kNullTag`, or as 0 and the value;
// then `kEndTag`. Text is its length and its bytes. Any other value is as Arrow holds it, but
// that a boolean takes a byte.
#pragma once

#include <cstdint>
#include <memory>

#include "format/rows/encoder.h"

namespace sakia {

using RowTag = uint16_t;
using RowTextSize = uint32_t;

inline constexpr RowTag kEndTag = 0xFFFF;
inline constexpr RowTag kNullTag = 0xFFFE;
static_assert(kMaxColumns < kNullTag);

/// No struct of `layout` has over `kMaxColumns` members, but for a few added at the top.
std::unique_ptr<RowEncoder> MakeTypedRowEncoder(const Column& layout, const RowOptions& options);

}  // namespace sakia
