#include "expression/syntax/lexer.h"

#include <charconv>

#include "expression/values/numbers.h"
#include "expression/values/unicode.h"

namespace sakia::expression {
namespace {

bool HasAnyOf(std::string_view text, std::string_view letters) {
  return text.find_first_of(letters) != std::string_view::npos;
}

bool IsStringPrefix(std::string_view word) {
  if (word.size() == 2) return HasAnyOf(word, "rR") && HasAnyOf(word, "fFbB");
  return word.empty() || (word.size() == 1 && HasAnyOf(word, "rRfFuUbB"));
}

bool HasBasePrefix(std::string_view number) {
  return number.starts_with('0') && HasAnyOf(number.substr(1, 1), "xXoObB");
}

}  // namespace

bool Lexer::Take(std::string_view text) {
  const bool found = rest().starts_with(text);
  if (found) at_ += text.size();
  return found;
}

bool Lexer::TakeQuotes() { return Take("'''") || Take(R"(""")") || Take("'") || Take("\""); }

void Lexer::SkipSpace() {
  do {
    at_ = std::min(source_.find_first_not_of(" \t\r\n\f", at_), source_.size());
    if (Take("#")) at_ = std::min(source_.find('\n', at_), source_.size());
  } while (Take("\n") || Take("\\\n"));
}

void Lexer::SkipNumber() {
  const auto skip = [&](std::string_view letters) {
    at_ = std::min(source_.find_first_not_of(letters, at_), source_.size());
  };
  constexpr std::string_view kDigits = "0123456789_";
  if (HasBasePrefix(rest())) {
    at_ += 2;
    skip("0123456789_abcdefABCDEF");
    return;
  }
  skip(kDigits);
  if (Take(".")) skip(kDigits);
  if (!rest().starts_with("else") && (Take("e") || Take("E"))) {
    if (!Take("+")) Take("-");
    skip(kDigits);
  }
}

Token::Type Lexer::Scan() {
  using enum Token::Type;
  const std::string_view text = rest();
  if (text.empty()) return kEnd;
  if (IsAsciiDigit(text[0]) || (text[0] == '.' && text.size() > 1 && IsAsciiDigit(text[1]))) {
    SkipNumber();
    return kNumber;
  }
  const auto word = text.substr(0, text.size() - Strip(text, Ends::kLeft, IsNamePart).size());
  at_ += word.size();
  if (IsStringPrefix(word) && TakeQuotes()) return kQuote;
  if (!word.empty()) return kWord;
  for (const std::string_view pair : {"**", "//", "<<", ">>", "<=", ">=", "==", "!="}) {
    if (Take(pair)) return kSymbol;
  }
  at_ += OffsetOf(text, 1);
  return kSymbol;
}

void Lexer::Advance() {
  SkipSpace();
  token_.offset = at_;
  token_.type = Scan();
  token_.text = source_.substr(token_.offset, at_ - token_.offset);
  if (token_.type == Token::Type::kQuote && HasAnyOf(token_.text, "bB")) {
    FailAt(token_.offset, {"bytes are not supported"});
  }
}

int64_t Lexer::ReadDigits(int base, size_t fewest, size_t most) {
  const std::string_view digits = rest().substr(0, most);
  uint32_t number = 0;
  const size_t count =
      std::from_chars(digits.begin(), digits.end(), number, base).ptr - digits.begin();
  if (count < fewest) FailAt(at_, {"the escape lacks digits"});
  at_ += count;
  return number;
}

void Lexer::ReadEscape(bool raw, Text& out) {
  constexpr std::string_view kLetters = "\\'\"abfnrtv";
  const char letter = rest().empty() ? '\0' : rest()[0];
  if (raw) {
    out.Add('\\');
    if (HasAnyOf(rest().substr(0, 1), "\\'\"\n")) out.Add(source_[at_++]);
  } else if (const size_t known = kLetters.find(letter); known < kLetters.size()) {
    ++at_;
    out.Add("\\'\"\a\b\f\n\r\t\v"[known]);
  } else if (const size_t wide = std::string_view("xuU").find(letter); wide < 3) {
    ++at_;
    AppendCodePoint(ReadDigits(16, 2 << wide, 2 << wide), out);
  } else if (letter >= '0' && letter <= '7') {
    AppendCodePoint(ReadDigits(8, 1, 3), out);
  } else if (letter == 'N') {
    FailAt(at_, {"escapes by name are not supported"});
  } else if (!Take("\n")) {
    out.Add('\\');
  }
}

Lexer::Stop Lexer::ReadText(const Token& quote, bool in_spec, Text& out) {
  const std::string_view closing = quote.text.substr(quote.text.find_first_of("'\""));
  const bool has_fields = HasAnyOf(quote.text, "fF");
  while (!Take(in_spec ? "}" : closing)) {
    if (rest().empty() || rest().starts_with(closing) || (closing.size() == 1 && Take("\n"))) {
      FailAt(quote.offset, {in_spec ? "a field of the string" : "the string", " has no end"});
    }
    const char letter = source_[at_++];
    if (letter == '\\') {
      ReadEscape(HasAnyOf(quote.text, "rR"), out);
      continue;
    }
    if (has_fields && letter == '{' && (in_spec || !Take("{"))) return Stop::kField;
    if (has_fields && letter == '}' && !Take("}")) FailAt(at_ - 1, {"write }} for a brace"});
    out.Add(letter);
  }
  return Stop::kEnd;
}

Value NumberOf(const Token& token, Memory& memory) {
  if (HasBasePrefix(token.text) || !HasAnyOf(token.text, ".eE")) {
    return ParseInt(token.text, 0, memory);
  }
  ParseFloat(token.text, memory);  // Checks the spelling.
  Text digits(memory);
  for (const char letter : token.text) {
    if (letter != '_') digits.Add(letter);
  }
  return FloatLiteral(digits.view(), memory);
}

}  // namespace sakia::expression
