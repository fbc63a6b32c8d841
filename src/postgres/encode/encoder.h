// One Arrow value to one field of binary COPY.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string_view>

#include <arrow/util/endian.h>

#include "base/byte_buffer.h"
#include "format/values/source.h"
#include "postgres/encode/column_type.h"

namespace sakia::postgres {

using values::Kind;
using values::Source;

/// Why a value does not fit its column; null if it does.
using Misfit = const char*;
inline constexpr Misfit kFits = nullptr;
inline constexpr Misfit kOutOfRange = "it is out of range";

/// Joins a source, which it borrows, to a type.
struct Encoder {
  /// Appends a value that is not null, without its length.
  using Function = Misfit (*)(Encoder& encoder, int64_t at, ByteBuffer& out);

  /// None if we have no binary conversion between the two.
  static std::optional<Encoder> Make(const Source& source, const ColumnType& type);

  /// Appends the length and the value of `row`. After a misfit, `out` ends in a part of them.
  Misfit AppendField(int64_t row, ByteBuffer& out);

  /// The value's text with no white space around it. It lasts until the next call.
  std::string_view TrimmedText(int64_t at);

  const Source* source = nullptr;
  ColumnType type;
  Function function = nullptr;
  std::unique_ptr<Encoder> element{};  ///< For an array.
  ByteBuffer scratch{};
};

// Each gives the function for its families, or null for a kind that it does not convert.
Encoder::Function ChooseNumberFunction(Kind kind, Family family);
Encoder::Function ChooseTimeFunction(Kind kind, Family family);
Encoder::Function ChooseBytesFunction(Kind kind, Family family);
std::optional<Encoder> MakeArrayEncoder(const Source& source, const ColumnType& type);

inline bool IsOneOf(Kind kind, std::initializer_list<Kind> kinds) {
  return std::ranges::find(kinds, kind) != kinds.end();
}

/// `word` is in lower case.
bool IsWord(std::string_view text, std::string_view word);

template <typename Number>
void AppendBigEndian(Number number, ByteBuffer& out) {
  out.AppendBytesOf(arrow::bit_util::ToBigEndian(number));
}

inline Misfit Encoder::AppendField(int64_t row, ByteBuffer& out) {
  const int64_t at = source->Locate(row);
  const size_t start = out.size();
  AppendBigEndian<int32_t>(-1, out);
  if (at == Source::kNull) return kFits;
  if (const Misfit misfit = function(*this, at, out)) return misfit;
  const size_t size = out.size() - start - sizeof(int32_t);
  if (size >= size_t{1} << 30) return "it is larger than 1 GiB";
  const uint32_t length = arrow::bit_util::ToBigEndian(static_cast<uint32_t>(size));
  std::memcpy(out.data() + start, &length, sizeof(length));
  return kFits;
}

}  // namespace sakia::postgres
