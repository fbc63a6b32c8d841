// Encoders for text, JSON, bytea and uuid. The server checks UTF-8, JSON and enum labels.

#include <charconv>

#include "base/utf8.h"
#include "format/values/spelling.h"
#include "postgres/encode/encoder.h"

namespace sakia::postgres {
namespace {

constexpr size_t kUuidBytes = 16;
constexpr Misfit kNotAUuid = "it is not a UUID";

Misfit CheckText(std::string_view text, int32_t modifier) {
  if (text.contains('\0')) return "PostgreSQL cannot hold a NUL character";
  // The server would cut trailing spaces without a word.
  const int64_t limit = modifier - kModifierOffset;
  const bool too_long = limit >= 0 && std::ssize(text) > limit && CountCharacters(text) > limit;
  return too_long ? "it is too long" : kFits;
}

Misfit TextFromBytes(Encoder& encoder, int64_t at, ByteBuffer& out) {
  const std::string_view text = encoder.source->BytesAt(at);
  out.Append(text);
  return CheckText(text, encoder.type.modifier);
}

Misfit TextFromAny(Encoder& encoder, int64_t at, ByteBuffer& out) {
  const size_t start = out.size();
  AppendText(*encoder.source, at, out);
  return CheckText(out.view().substr(start), encoder.type.modifier);
}

Misfit JsonFromAny(Encoder& encoder, int64_t at, ByteBuffer& out) {
  AppendJson(*encoder.source, at, out);
  return kFits;
}

template <Encoder::Function Json>
Misfit Jsonb(Encoder& encoder, int64_t at, ByteBuffer& out) {
  constexpr char kVersion = 1;
  out.Append(kVersion);
  return Json(encoder, at, out);
}

Misfit ByteaFromBytes(Encoder& encoder, int64_t at, ByteBuffer& out) {
  out.Append(encoder.source->BytesAt(at));
  return kFits;
}

Misfit UuidFromBytes(Encoder& encoder, int64_t at, ByteBuffer& out) {
  const std::string_view bytes = encoder.source->BytesAt(at);
  out.Append(bytes);
  return bytes.size() == kUuidBytes ? kFits : kNotAUuid;
}

/// As the server reads it: in braces or not, with a hyphen after any group of four digits.
Misfit UuidFromText(Encoder& encoder, int64_t at, ByteBuffer& out) {
  std::string_view text = encoder.TrimmedText(at);
  if (text.starts_with('{') && text.ends_with('}')) text = text.substr(1, text.size() - 2);
  for (size_t done = 0; done < kUuidBytes; done += 2) {
    if (done > 0 && text.starts_with('-')) text.remove_prefix(1);
    if (text.size() < 4) return kNotAUuid;
    uint16_t group = 0;
    const auto* const end = text.begin() + 4;
    if (std::from_chars(text.begin(), end, group, 16).ptr != end) return kNotAUuid;
    AppendBigEndian(group, out);
    text.remove_prefix(4);
  }
  return text.empty() ? kFits : kNotAUuid;
}

}  // namespace

Encoder::Function ChooseBytesFunction(Kind kind, Family family) {
  // Many Parquet writers leave their strings marked as bytes.
  const bool is_text = IsOneOf(kind, {Kind::kString, Kind::kJson, Kind::kBinary});
  const bool is_bytes = IsOneOf(kind, {Kind::kBinary, Kind::kUuid});
  switch (family) {
    case Family::kText:
      return is_text ? TextFromBytes : TextFromAny;
    case Family::kJson:
      return is_text ? TextFromBytes : JsonFromAny;
    case Family::kJsonb:
      return is_text ? Jsonb<TextFromBytes> : Jsonb<JsonFromAny>;
    case Family::kBytea:
      return is_bytes ? ByteaFromBytes : nullptr;
    case Family::kUuid:
      if (is_bytes) return UuidFromBytes;
      return kind == Kind::kString ? UuidFromText : nullptr;
    default:
      return nullptr;
  }
}

}  // namespace sakia::postgres
