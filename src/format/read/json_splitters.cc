#include "format/read/json_splitters.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "format/json/parser.h"

namespace sakia {
namespace {

bool IsSpace(char letter) {
  return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

/// Moves the lines of `text` that are whole into `chunk`.
void CutLines(ByteBuffer& text, Chunk& chunk) {
  const size_t whole = text.view().rfind('\n') + 1;
  if (whole == 0) return;
  chunk.text.Append(text.view().substr(whole));
  std::swap(chunk.text, text);
  chunk.text.Truncate(whole);
  chunk.text.Reserve(JsonParser::kPaddingBytes);
}

/// Whether the first line holds one object after another, as no JSON text does, with a carriage
/// return between them.
bool LinesEndInCr(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r";
  text = text.substr(0, text.find('\n'));
  const size_t end = text.find('\r', text.find('{'));
  const size_t next = text.find_first_not_of(kSpace, end);
  return next != std::string_view::npos && text[next] == '{' &&
         text[text.find_last_not_of(kSpace, end)] == '}';
}

class LineSplitter final : public Splitter {
 public:
  arrow::Status Add(std::string_view bytes) override {
    text_.Append(bytes);
    return arrow::Status::OK();
  }

  size_t size() const override { return text_.size(); }

  arrow::Status Cut(bool at_end, Chunk& chunk) override {
    if (line_ == 1 && !ends_in_cr_) ends_in_cr_ = LinesEndInCr(text_.view());
    for (size_t at = 0; ends_in_cr_ && at < text_.size(); ++at) {
      const std::string_view rest = text_.view().substr(at);
      if (rest.starts_with('\r') && !rest.starts_with("\r\n")) text_.data()[at] = '\n';
    }
    if (at_end) text_.Append('\n');
    CutLines(text_, chunk);
    chunk.first_line = line_;
    const std::string_view text = chunk.text.view();
    for (size_t at = 0; at < text.size(); at = text.find('\n', at) + 1) ++line_;
    return arrow::Status::OK();
  }

 private:
  ByteBuffer text_;
  int64_t line_ = 1;
  bool ends_in_cr_ = false;
};

bool EndsBareValue(char letter) {
  return IsSpace(letter) || letter == ',' || letter == ']' || letter == '}';
}

/// Follows the strings and brackets of one value.
class Nesting {
 public:
  static constexpr size_t kBlockBytes = 16;

  bool is_outside() const { return depth_ == 0 && !in_string_; }
  /// Whether the last letter was a closing bracket.
  bool has_closed() const { return has_closed_; }

  void Follow(char letter) {
    in_string_ = in_string_ != (letter == '"' && !escaped_);
    escaped_ = letter == '\\' && in_string_ && !escaped_;
    has_closed_ = !in_string_ && (letter == '}' || letter == ']');
    depth_ += static_cast<int>(!in_string_ && (letter == '{' || letter == '[')) -
              static_cast<int>(has_closed_);
  }

  /// Follows the whole blocks at the start of `text` in which only quotes count, and returns their
  /// size. The compiler makes a few vector instructions of a block.
  size_t SkipPlain(std::string_view text) {
    size_t size = 0;
    for (; depth_ > 0 && !escaped_ && size + kBlockBytes <= text.size(); size += kBlockBytes) {
      uint8_t special = 0;
      uint8_t quotes = 0;
      for (size_t i = 0; i < kBlockBytes; ++i) {
        const auto letter = static_cast<uint8_t>(text[size + i]);
        // `[\]` and `{|}` differ by one bit.
        special |= static_cast<uint8_t>(static_cast<uint8_t>((letter | 0x20) - '{') < 3) |
                   static_cast<uint8_t>(letter <= '\r');
        quotes ^= static_cast<uint8_t>(letter == '"');
      }
      if (special != 0) break;
      in_string_ = in_string_ != (quotes != 0);
    }
    return size;
  }

 private:
  int64_t depth_ = 0;
  bool has_closed_ = false;
  bool in_string_ = false;
  bool escaped_ = false;
};

/// Copies each record to a line of its own, so that a list of any length streams. It checks only
/// what lies between records; the parser checks the rest.
class JsonSplitter final : public Splitter {
 public:
  explicit JsonSplitter(bool pandas_json) : pandas_json_(pandas_json) {}

  arrow::Status Add(std::string_view bytes) override {
    while (!bytes.empty()) {
      if (in_record_) {
        bytes.remove_prefix(CopyRecord(bytes));
      } else if (IsSpace(bytes.front()) || TakePunctuation(bytes.front())) {
        line_ += bytes.front() == '\n' ? 1 : 0;
        bytes.remove_prefix(1);
      } else {
        ARROW_RETURN_NOT_OK(StartRecord(bytes.front()));
      }
    }
    return arrow::Status::OK();
  }

  size_t size() const override { return text_.size(); }

  arrow::Status Cut(bool at_end, Chunk& chunk) override {
    if (at_end) ARROW_RETURN_NOT_OK(Add(" "));
    if (at_end && (in_record_ || place_ != Place::kTop)) {
      return AtLine(line_, arrow::Status::Invalid("not valid JSON: it is cut short"));
    }
    CutLines(text_, chunk);
    chunk.lines = std::exchange(lines_, {});
    return arrow::Status::OK();
  }

 private:
  enum class Place : uint8_t { kTop, kListStart, kAfterItem, kAfterComma };

  bool TakePunctuation(char letter) {
    if (letter == '[' && place_ == Place::kTop) {
      place_ = Place::kListStart;
    } else if (letter == ',' && place_ == Place::kAfterItem) {
      place_ = Place::kAfterComma;
    } else if (letter == ']' && (place_ == Place::kListStart || place_ == Place::kAfterItem)) {
      place_ = Place::kTop;
    } else {
      return false;
    }
    return true;
  }

  /// What is no object is wrapped: in an object where it makes a row, else in a list.
  arrow::Status StartRecord(char letter) {
    if (place_ == Place::kAfterItem || letter == ',' || letter == ']' || letter == '}') {
      return AtLine(line_, arrow::Status::Invalid(
                               "not valid JSON: a comma or bracket is missing or misplaced"));
    }
    in_record_ = true;
    record_line_ = line_;
    record_end_ = "\n";
    if (letter != '{') {
      const bool is_row = pandas_json_ && place_ != Place::kTop;
      text_.Append(is_row ? R"({"0":)" : "[");
      record_end_ = is_row ? "}\n" : "]\n";
    }
    if (place_ != Place::kTop) place_ = Place::kAfterItem;
    return arrow::Status::OK();
  }

  /// Returns how many bytes belong to the record.
  size_t CopyRecord(std::string_view bytes) {
    size_t count = 0;
    bool has_breaks = false;
    for (size_t next_skip = 1; count < bytes.size(); ++count) {
      if (count == next_skip) {
        count += nesting_.SkipPlain(bytes.substr(count, bytes.size() - count - 1));
        next_skip = count + Nesting::kBlockBytes;
      }
      const char letter = bytes[count];
      if (nesting_.is_outside() && (nesting_.has_closed() || EndsBareValue(letter))) break;
      nesting_.Follow(letter);
      has_breaks |= letter == '\n' || letter == '\r';
    }
    text_.Append(bytes.substr(0, count));
    if (has_breaks) ReplaceBreaks({text_.data() + text_.size() - count, count});
    in_record_ = count == bytes.size();
    if (!in_record_) {
      nesting_ = {};
      text_.Append(record_end_);
      lines_.push_back(record_line_);
    }
    return count;
  }

  /// Like a line break, a tab is white space between tokens and an error inside a string.
  void ReplaceBreaks(std::span<char> text) {
    line_ += std::ranges::count(text, '\n');
    for (char& letter : text) letter = letter == '\n' || letter == '\r' ? '\t' : letter;
  }

  const bool pandas_json_;
  ByteBuffer text_;
  std::vector<int64_t> lines_;
  int64_t line_ = 1;
  int64_t record_line_ = 1;
  Nesting nesting_;
  std::string_view record_end_;
  Place place_ = Place::kTop;
  bool in_record_ = false;
};

}  // namespace

std::unique_ptr<Splitter> MakeLineSplitter() { return std::make_unique<LineSplitter>(); }

std::unique_ptr<Splitter> MakeJsonSplitter(bool pandas_json) {
  return std::make_unique<JsonSplitter>(pandas_json);
}

}  // namespace sakia
