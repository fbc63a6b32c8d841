// Text files are cut into chunks of whole records on one thread, and parsed on many.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/status.h>

#include "base/byte_buffer.h"
#include "format/json/value.h"

namespace sakia {

struct CsvHeaderLine {
  char delimiter = ',';
  std::vector<std::string> names;
  /// The header leaves these without a name; they exist only if they have a value.
  std::vector<bool> unnamed;
  /// Whether a space follows each delimiter, as in `id, name`, and so is no part of a cell.
  bool spaced = true;
};

struct Chunk {
  size_t input = 0;
  ByteBuffer text;  ///< Ends in a line feed, unless it is empty.
  int64_t first_line = 1;
  /// For JSON, which is laid out one record to a line: where each record began in the file.
  std::vector<int64_t> lines;
  std::shared_ptr<const CsvHeaderLine> header;
};

/// Cuts one file. Errors start with the line.
class Splitter {
 public:
  virtual ~Splitter() = default;

  /// Takes the next bytes of the file.
  virtual arrow::Status Add(std::string_view bytes) = 0;
  /// How many bytes it holds.
  virtual size_t size() const = 0;
  /// Gives away the whole records that it holds; at the end of the file, all that it holds.
  virtual arrow::Status Cut(bool at_end, Chunk& chunk) = 0;
};

/// Takes an object that is good during the call. Its error gets the record's line put in front.
using RecordVisitor = std::function<arrow::Status(const JsonValue& record)>;

inline arrow::Status AtLine(int64_t line, const arrow::Status& status) {
  return status.WithMessage("line ", line, ": ", status.message());
}

}  // namespace sakia
