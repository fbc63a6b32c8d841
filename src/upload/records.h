// Reads text records, one JSON object to a line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <arrow/io/interfaces.h>
#include <arrow/result.h>

#include "sakia/put.h"

namespace sakia {

class LineReader {
 public:
  explicit LineReader(arrow::io::InputStream& input) : input_(input) {}

  /// The next line that is not blank, without its line feed; none at the end.
  arrow::Result<std::optional<std::string>> Next();
  /// Of the last line returned, from 1.
  int64_t line_number() const { return line_number_; }

 private:
  arrow::Result<std::string> ReadLine();

  arrow::io::InputStream& input_;
  std::string buffer_;
  size_t start_ = 0;  ///< Of the bytes in `buffer_` that no line has taken.
  bool ended_ = false;
  int64_t line_number_ = 0;
};

/// `{"Name", "Value", "ContentType"}`, with names in any case. Other members are ignored.
arrow::Result<TextRecord> ParseRecord(const std::string& line);

}  // namespace sakia
