#include "expression/values/spelling.h"

#include "expression/values/collections.h"
#include "expression/values/dates.h"
#include "expression/values/numbers.h"
#include "expression/values/unicode.h"

namespace sakia::expression {
namespace {

void AppendEscape(int32_t point, Text& out) {
  const int wide = point > 0xFFFF ? 2 : static_cast<int>(point > 0xFF);
  out.Add('\\');
  out.Add("xuU"[wide]);
  for (int shift = (8 << wide) - 4; shift >= 0; shift -= 4) {
    out.Add("0123456789abcdef"[point >> shift & 15]);
  }
}

void AppendQuoted(std::string_view text, Text& out) {
  constexpr std::string_view kEscaped = "\\\t\n\r'";
  const bool double_quotes = text.find('\'') < text.size() && text.find('"') > text.size();
  const char quote = double_quotes ? '"' : '\'';
  out.Add(quote);
  while (!text.empty()) {
    const std::string_view character = TakeFirst(text);
    const size_t known = kEscaped.find(character);
    if (known < kEscaped.size() - (double_quotes ? 1 : 0)) {
      out.Add('\\');
      out.Add("\\tnr'"[known]);
    } else if (IsPrintable(character)) {
      out.Append(character);
    } else {
      AppendEscape(CodePoint(character), out);
    }
  }
  out.Add(quote);
}

void AppendCollection(Value collection, Text& out) {
  const Values contents = Contents(collection, out.memory());
  if (collection.is(Kind::kSet) && contents.empty()) {
    out.Append("set()");
    return;
  }
  std::string_view brackets = collection.is(Kind::kList) ? "[]" : "{}";
  if (collection.is(Kind::kTuple)) brackets = contents.size() == 1 ? "(,)" : "()";
  out.Add(brackets[0]);
  for (size_t i = 0; i < contents.size(); ++i) {
    if (i > 0) out.Append(collection.is(Kind::kDict) && i % 2 == 1 ? ": " : ", ");
    AppendRepr(contents[i], out);
  }
  out.Append(brackets.substr(1));
}

}  // namespace

Value ToStr(Value value, Memory& memory) {
  if (value.is(Kind::kStr)) return value;
  Text text(memory);
  AppendStr(value, text);
  return text.Finish();
}

void AppendStr(Value value, Text& out) {
  if (value.is(Kind::kStr)) {
    out.Append(value.text());
  } else if (value.is_number()) {
    AppendNumber(value, out);
  } else if (value.is_collection()) {
    AppendCollection(value, out);
  } else if (value.is_temporal()) {
    AppendTemporalStr(value, out);
  } else {
    out.Append("None");
  }
}

void AppendRepr(Value value, Text& out) {
  if (value.is(Kind::kStr)) {
    AppendQuoted(value.text(), out);
    return;
  }
  if (value.is_temporal()) {
    AppendTemporalRepr(value, out);
    return;
  }
  if (value.is(Kind::kDecimal)) out.Append("Decimal('");
  AppendStr(value, out);
  if (value.is(Kind::kDecimal)) out.Append("')");
}

void AppendAsciiRepr(Value value, Text& out) {
  Text repr(out.memory());
  AppendRepr(value, repr);
  for (std::string_view rest = repr.view(); !rest.empty();) {
    const std::string_view character = TakeFirst(rest);
    if (character.size() == 1) {
      out.Append(character);
    } else {
      AppendEscape(CodePoint(character), out);
    }
  }
}

}  // namespace sakia::expression
