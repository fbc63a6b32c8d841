// Python source, one token at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "expression/values/memory.h"

namespace sakia::expression {

struct Token {
  enum class Type : uint8_t { kEnd, kWord, kNumber, kSymbol, kQuote };

  Type type = Type::kEnd;
  std::string_view text;  ///< Of a `kQuote`: a string's prefix and opening quotes.
  size_t offset = 0;
};

/// Never reads past its current token, so that the parser can go into a string and out again.
class Lexer {
 public:
  enum class Stop : uint8_t { kEnd, kField };

  explicit Lexer(std::string_view source) : source_(source) { Advance(); }

  const Token& token() const { return token_; }
  void Advance();

  /// Reads the string that `quote` opened, through its end or the brace that opens a field.
  /// A format spec ends with its field's closing brace.
  Stop ReadText(const Token& quote, bool in_spec, Text& out);

 private:
  std::string_view rest() const { return source_.substr(at_); }
  bool Take(std::string_view text);
  bool TakeQuotes();
  void SkipSpace();
  void SkipNumber();
  Token::Type Scan();
  void ReadEscape(bool raw, Text& out);
  int64_t ReadDigits(int base, size_t fewest, size_t most);

  std::string_view source_;
  size_t at_ = 0;
  Token token_;
};

/// The value of a `kNumber`.
Value NumberOf(const Token& token, Memory& memory);

}  // namespace sakia::expression
