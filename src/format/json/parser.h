// JSON text to values, with every token checked.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include <arrow/result.h>

#include "format/json/value.h"

namespace sakia {

/// Reuses its memory from one text to the next. What it returns lasts until the next call.
///
/// Takes an object or an array, in UTF-8, after an optional byte-order mark. Numbers of any size,
/// `NaN`, `Infinity` and lone surrogates pass. Of two equal keys the last value wins, in the place
/// of the first. No value's `raw()` holds a repeated key. An error never
/// quotes the text.
class JsonParser {
 public:
  static constexpr size_t kPaddingBytes = 64;
  static constexpr int kMaxDepth = 512;
  static constexpr size_t kMaxValues = size_t{1} << 25;

  JsonParser();
  JsonParser(JsonParser&&) noexcept;
  JsonParser& operator=(JsonParser&&) noexcept;
  ~JsonParser();

  /// Parses a copy of `text`, and so owns all that the result borrows.
  arrow::Result<const JsonValue*> Parse(std::string_view text);

  /// Borrows `lines`. Each ends in a line feed, and `kPaddingBytes` readable bytes follow the last.
  void StartLines(std::string_view lines);
  /// `line` is one of those, without its line feed. Taking them in order is quickest.
  arrow::Result<const JsonValue*> ParseLine(std::string_view line);

  /// The last result of `Parse`, with all that it borrows and no more. It stays valid for good.
  std::shared_ptr<const JsonValue> TakeResult();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// The kind of a number, `true`, `false` or `null` that `token` spells exactly, else `kString`.
JsonKind KindOfBareToken(std::string_view token);

}  // namespace sakia
