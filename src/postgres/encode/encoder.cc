#include "postgres/encode/encoder.h"

#include "format/values/spelling.h"

namespace sakia::postgres {

std::optional<Encoder> Encoder::Make(const Source& source, const ColumnType& type) {
  if (source.kind() == Kind::kNull) return Encoder{&source, type};
  if (type.family == Family::kArray) return MakeArrayEncoder(source, type);
  for (const auto choose : {ChooseNumberFunction, ChooseTimeFunction, ChooseBytesFunction}) {
    if (const Function chosen = choose(source.kind(), type.family)) {
      return Encoder{&source, type, chosen};
    }
  }
  return std::nullopt;
}

std::string_view Encoder::TrimmedText(int64_t at) {
  if (source->kind() != Kind::kString) {
    scratch.Truncate(0);
    AppendText(*source, at, scratch);
    return scratch.view();
  }
  const auto is_space = [](char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
  };
  std::string_view text = source->BytesAt(at);
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

bool IsWord(std::string_view text, std::string_view word) {
  return std::ranges::equal(text, word, {}, [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 0x20) : letter;
  });
}

}  // namespace sakia::postgres
