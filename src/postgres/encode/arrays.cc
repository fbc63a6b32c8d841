// The encoder for arrays: lists, and lists of lists whose sizes make a rectangle.

#include <array>
#include <span>

#include "postgres/encode/encoder.h"

namespace sakia::postgres {
namespace {

using values::Range;

constexpr size_t kMaxDimensions = 6;
constexpr Misfit kRagged = "an array's inner lists must be of one size, and not empty or null";

Misfit AppendElements(const Source& list, int64_t at, std::span<const int32_t> sizes,
                      Encoder& element, ByteBuffer& out) {
  if (at == Source::kNull) return kRagged;
  const Range range = list.RangeAt(at);
  if (range.end - range.begin != sizes.front()) return kRagged;
  const Source& child = list.children().front();
  for (int64_t row = range.begin; row < range.end; ++row) {
    const Misfit misfit = sizes.size() == 1 ? element.AppendField(row, out)
                                            : AppendElements(child, child.Locate(row),
                                                             sizes.subspan(1), element, out);
    if (misfit) return misfit;
  }
  return kFits;
}

Misfit ArrayFromList(Encoder& encoder, int64_t at, ByteBuffer& out) {
  // The first list at each depth sets that dimension. An empty array has none.
  std::array<int32_t, kMaxDimensions> sizes{};
  size_t dimensions = 0;
  int64_t first = at;
  for (const Source* list = encoder.source; list != encoder.element->source;) {
    const Range range = first == Source::kNull ? Range{} : list->RangeAt(first);
    if (range.begin == range.end) {
      if (dimensions > 0) return kRagged;
      break;
    }
    sizes.at(dimensions++) = static_cast<int32_t>(range.end - range.begin);
    list = &list->children().front();
    first = list->Locate(range.begin);
  }
  const std::span used(sizes.data(), dimensions);
  AppendBigEndian(static_cast<int32_t>(dimensions), out);
  AppendBigEndian<int32_t>(0, out);  // Whether there are nulls, which the server finds for itself.
  AppendBigEndian(encoder.type.element_oid, out);
  for (const int32_t size : used) {
    AppendBigEndian(size, out);
    AppendBigEndian<int32_t>(1, out);  // The first index.
  }
  return used.empty() ? kFits : AppendElements(*encoder.source, at, used, *encoder.element, out);
}

}  // namespace

std::optional<Encoder> MakeArrayEncoder(const Source& source, const ColumnType& type) {
  if (source.kind() != Kind::kList) return std::nullopt;
  // An element that is JSON, or an array itself, takes the inner lists.
  const Family family = type.element->family;
  const bool holds_lists =
      family == Family::kJson || family == Family::kJsonb || family == Family::kArray;
  const Source* leaf = &source.children().front();
  for (size_t depth = 1; !holds_lists && leaf->kind() == Kind::kList; ++depth) {
    if (depth == kMaxDimensions) return std::nullopt;
    leaf = &leaf->children().front();
  }
  std::optional<Encoder> element = Encoder::Make(*leaf, *type.element);
  if (!element) return std::nullopt;
  return Encoder{&source, type, ArrayFromList, std::make_unique<Encoder>(*std::move(element))};
}

}  // namespace sakia::postgres
