// The text of a number, of any size, to PostgreSQL's `numeric` or to an integer, exactly.
#pragma once

#include <cstdint>
#include <string_view>

#include "postgres/encode/encoder.h"

namespace sakia::postgres {

inline constexpr Misfit kNotANumber = "it is not a number";
inline constexpr Misfit kHasFraction = "it is not a whole number";

/// Every source of a `numeric` comes through its text, so that there is one encoding to get right.
/// The server rounds to the scale in `modifier`.
Misfit AppendNumeric(std::string_view text, int32_t modifier, ByteBuffer& out);

/// Takes `12.0` and `1e3` too.
Misfit ReadWholeNumber(std::string_view text, int64_t& value);

}  // namespace sakia::postgres
