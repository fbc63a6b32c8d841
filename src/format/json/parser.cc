#include "format/json/parser.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <format>
#include <string>
#include <unordered_map>
#include <vector>

#include <simdjson.h>

#include "base/byte_buffer.h"
#include "base/utf16.h"
#include "format/json/bare_token.h"

namespace sakia {
namespace {

namespace ondemand = simdjson::ondemand;

static_assert(JsonParser::kPaddingBytes >= simdjson::SIMDJSON_PADDING);

// Or a control character, which no token that has passed its check is next to.
bool IsSpace(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

[[gnu::always_inline]] inline std::string_view WithoutTrailingSpace(std::string_view token) {
  constexpr std::string_view kSpace = " \t\r\n";
  if (!token.empty() && IsSpace(token.back())) [[unlikely]] {
    return token.substr(0, token.find_last_not_of(kSpace) + 1);
  }
  return token;
}

/// Spells `value` again with no white space and each key once.
void AppendWithoutRepeats(const JsonValue& value, ByteBuffer& out) {
  const bool is_object = value.is(JsonKind::kObject);
  if (!is_object && !value.is(JsonKind::kArray)) {
    out.Append(value.raw());
    return;
  }
  std::vector<const JsonValue*> kept;
  std::unordered_map<std::string_view, size_t> place_of;
  for (const JsonValue& child : value) {
    const size_t place =
        is_object ? place_of.emplace(child.key().name, kept.size()).first->second : kept.size();
    kept.resize(std::max(kept.size(), place + 1));
    kept[place] = &child;
  }
  out.Append(is_object ? '{' : '[');
  for (const JsonValue* child : kept) {
    if (child != kept.front()) out.Append(',');
    if (is_object) {
      out.Append(child->raw_key());
      out.Append(':');
    }
    AppendWithoutRepeats(*child, out);
  }
  out.Append(is_object ? '}' : ']');
}

}  // namespace

JsonKind KindOfBareToken(std::string_view token) {
  const std::string padded = std::string(token).append(sizeof(uint64_t), '\0');
  JsonValue ignored{};
  return ReadBareToken({padded.data(), token.size()}, ignored);
}

// simdjson finds the tokens, checks UTF-8 and structure, and decodes escapes. Its On-Demand API
// leaves bare tokens unchecked and its DOM refuses large numbers, so those are checked here.
class JsonParser::Impl {
 public:
  arrow::Result<const JsonValue*> ParseCopy(std::string_view text) {
    ByteBuffer copy;
    copy.Append(text);
    return Parse(Own(std::move(copy)));
  }

  arrow::Result<const JsonValue*> Parse(std::string_view text) {
    text = WithoutTrailingSpace(text);
    if (!ReadDocument(text)) [[unlikely]] {
      return Failure(text);
    }
    if (repeated_key_) [[unlikely]] {
      ByteBuffer clean;
      AppendWithoutRepeats(values_.front(), clean);
      return Parse(Own(std::move(clean)));
    }
    return values_.data();
  }

 private:
  std::string_view Own(ByteBuffer text) {
    const size_t size = text.size();
    text.ZeroFillTo(size + 1 + kPaddingBytes);
    owned_text_ = std::move(text);
    return owned_text_.view().substr(0, size);
  }

  bool ReadDocument(std::string_view text) {
    count_ = 0;
    repeated_key_ = false;
    text_end_ = text.data() + text.size();
    FindBackslashFrom(text_end_ - text.size());
    decoded_.Truncate(0);
    decoded_.Reserve(text.size() + kPaddingBytes);

    ondemand::document document;
    ondemand::value root;
    if (!Passed(
            parser_.iterate(text.data(), text.size(), text.size() + kPaddingBytes).get(document)) ||
        !Passed(document.get_value().get(root)) || !ReadValue(root, count_++, 1)) {
      return false;
    }
    return document.at_end() || Fail("text follows the end of the value");
  }

  /// May move the values, so they go by their index.
  [[gnu::cold, gnu::noinline]] bool Grow() {
    if (capacity_ >= kMaxValues) return Fail(std::format("it has over {} values", kMaxValues));
    capacity_ *= 2;
    values_.resize(capacity_);
    return true;
  }

  [[gnu::always_inline]] bool ReadValue(ondemand::value& value, size_t index, int depth) {
    const std::string_view token = WithoutTrailingSpace(value.raw_json_token());
    JsonValue& read = values_[index];
    read.raw_data = token.data();
    read.raw_size = static_cast<uint32_t>(token.size());
    read.span = 1;
    read.is_short = false;
    read.lone_surrogate = false;
    read.edited = false;
    if (token.starts_with('"')) {
      read.kind = JsonKind::kString;
      std::string_view text;
      if (!Passed(value.get_raw_json_string().error()) ||
          !ReadString(token, text, read.lone_surrogate)) {
        return false;
      }
      read.text_data = text.data();
      read.size = static_cast<uint32_t>(text.size());
      return true;
    }
    if (token.starts_with('{') || token.starts_with('[')) return ReadContainer(value, index, depth);
    read.kind = ReadBareToken(token, read);
    return !read.is(JsonKind::kString) || Fail("a value is missing or misspelled");
  }

  [[gnu::noinline]] bool ReadContainer(ondemand::value& value, size_t index, int depth) {
    if (depth > kMaxDepth) return Fail(std::format("it nests deeper than {} levels", kMaxDepth));
    const bool is_object = values_[index].raw_data[0] == '{';
    Children children{.last = index};
    if (!(is_object ? ReadMembers(value, depth, children) : ReadItems(value, depth, children))) {
      return false;
    }
    const char* close = values_[children.last].raw_data + values_[children.last].raw_size;
    while (IsSpace(*close)) ++close;

    JsonValue& read = values_[index];
    read.kind = is_object ? JsonKind::kObject : JsonKind::kArray;
    read.raw_size = static_cast<uint32_t>(close + 1 - read.raw_data);
    read.size = children.count;
    read.span = static_cast<uint32_t>(count_ - index);
    if (is_object && HasRepeatedKey(read)) repeated_key_ = true;
    return true;
  }

  struct Children {
    size_t last;
    uint32_t count = 0;
  };

  [[gnu::always_inline]] bool AddChild(Children& children) {
    if (count_ == capacity_ && !Grow()) [[unlikely]] {
      return false;
    }
    children.last = count_++;
    ++children.count;
    return true;
  }

  [[gnu::always_inline]] bool ReadMembers(ondemand::value& value, int depth, Children& children) {
    ondemand::object object;
    if (!Passed(value.get_object().get(object))) return false;
    for (auto next : object) {
      if (!Passed(next.error()) || !AddChild(children)) return false;
      ondemand::field& field = next.value_unsafe();
      if (!ReadKey(WithoutTrailingSpace(field.key_raw_json_token()), values_[children.last]) ||
          !ReadValue(field.value(), children.last, depth + 1)) {
        return false;
      }
    }
    return true;
  }

  [[gnu::always_inline]] bool ReadItems(ondemand::value& value, int depth, Children& children) {
    ondemand::array array;
    if (!Passed(value.get_array().get(array))) return false;
    for (auto next : array) {
      if (!Passed(next.error()) || !AddChild(children) ||
          !ReadValue(next.value_unsafe(), children.last, depth + 1)) {
        return false;
      }
    }
    return true;
  }

  [[gnu::always_inline]] bool ReadKey(std::string_view token, JsonValue& member) {
    std::string_view name;
    bool lone_surrogate = false;
    if (!ReadString(token, name, lone_surrogate)) return false;
    // Such a name stays escaped, or two of them would become the same.
    if (lone_surrogate) name = token.substr(1, token.size() - 2);
    member.raw_key_data = token.data();
    member.raw_key_size = static_cast<uint32_t>(token.size());
    member.key_data = name.data();
    member.key_size = static_cast<uint32_t>(name.size());
    member.key_hash = JsonKey::Of(name).hash;
    return true;
  }

  bool ReadString(std::string_view token, std::string_view& text, bool& lone_surrogate) {
    if (next_backslash_ >= token.data() + token.size()) [[likely]] {
      text = {token.data() + 1, token.size() - 2};
      return true;
    }
    return Unescape(token, text, lone_surrogate);
  }

  [[gnu::noinline]] bool Unescape(std::string_view token, std::string_view& text,
                                  bool& lone_surrogate) {
    const ondemand::raw_json_string content(reinterpret_cast<const uint8_t*>(token.data() + 1));
    auto* out = reinterpret_cast<uint8_t*>(decoded_.Reserve(0));
    if (parser_.unescape(content, out, /*allow_replacement=*/false).get(text) !=
        simdjson::SUCCESS) {
      lone_surrogate = true;
      if (!Passed(parser_.unescape(content, out, /*allow_replacement=*/true).get(text))) {
        return false;
      }
    }
    decoded_.Advance(text.size());
    FindBackslashFrom(token.data() + token.size());
    return true;
  }

  void FindBackslashFrom(const char* from) {
    const void* found = std::memchr(from, '\\', static_cast<size_t>(text_end_ - from));
    next_backslash_ = found ? static_cast<const char*>(found) : text_end_;
  }

  [[gnu::always_inline]] bool HasRepeatedKey(const JsonValue& object) {
    if (object.size < 2) return false;
    // Records mostly repeat their keys, and keys whose hashes differed before differ now.
    std::vector<uint64_t>& known =
        distinct_hashes_[((*object.begin()).key_hash + (*++object.begin()).key_hash / 2 +
                          object.size) %
                         distinct_hashes_.size()];
    if (object.size <= known.size()) {
      uint64_t differences = 0;
      for (const uint64_t* hash = known.data(); const JsonValue& member : object) {
        differences |= member.key_hash ^ *hash++;
      }
      if (differences == 0) return false;
    }
    return SearchForRepeatedKey(object, known);
  }

  /// Leaves in `known` the hashes of the first keys, as far as they differ.
  bool SearchForRepeatedKey(const JsonValue& object, std::vector<uint64_t>& known) {
    known.clear();
    bool hashes_differ = true;
    const size_t mask = std::bit_ceil(size_t{object.size} * 4) - 1;
    seen_members_.assign(mask + 1, 0);
    for (const JsonValue& member : object) {
      size_t slot = member.key_hash & mask;
      for (; seen_members_[slot] != 0; slot = (slot + 1) & mask) {
        const JsonValue& earlier = (&object)[seen_members_[slot]];
        if (earlier.key() == member.key()) return true;
        hashes_differ &= earlier.key_hash != member.key_hash;
      }
      seen_members_[slot] = static_cast<uint32_t>(&member - &object);
      if (hashes_differ) known.push_back(member.key_hash);
    }
    return false;
  }

  bool Passed(simdjson::error_code error) {
    return error == simdjson::SUCCESS || Fail(Explain(error));
  }

  [[gnu::cold]] static std::string_view Explain(simdjson::error_code error) {
    switch (error) {
      case simdjson::UTF8_ERROR:
        return "it has bytes that are not UTF-8";
      case simdjson::UNCLOSED_STRING:
        return "a string is not closed";
      case simdjson::UNESCAPED_CHARS:
        return "a string has a control character that is not escaped";
      case simdjson::STRING_ERROR:
        return "a string has a wrong escape";
      case simdjson::EMPTY:
      case simdjson::SCALAR_DOCUMENT_AS_VALUE:
        return "it is not an object";
      case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
        return "it is cut short, or text follows its end";
      case simdjson::TAPE_ERROR:
        return "a comma, colon, quote or bracket is missing or misplaced";
      default:
        return simdjson::error_message(error);
    }
  }

  [[gnu::cold]] bool Fail(std::string_view problem) {
    problem_ = problem;
    return false;
  }

  arrow::Status Failure(std::string_view text) const {
    if (Utf16Decoder::ForStart(text))
      return arrow::Status::Invalid("the text is UTF-16, not UTF-8");
    // The value that was added last may not have its place yet; the one before it has.
    const std::string place =
        count_ > 2 ? std::format(" after byte {}", values_[count_ - 2].raw_data - text.data()) : "";
    return arrow::Status::Invalid("not valid JSON", place, ": ", problem_);
  }

  ondemand::parser parser_;
  size_t count_ = 0;
  size_t capacity_ = 64;
  std::vector<JsonValue> values_{capacity_};
  ByteBuffer decoded_;
  ByteBuffer owned_text_;
  std::vector<uint32_t> seen_members_;
  std::array<std::vector<uint64_t>, 64> distinct_hashes_;
  const char* text_end_ = nullptr;
  const char* next_backslash_ = nullptr;
  bool repeated_key_ = false;
  std::string problem_;
};

JsonParser::JsonParser() : impl_(std::make_unique<Impl>()) {}
JsonParser::JsonParser(JsonParser&&) noexcept = default;
JsonParser& JsonParser::operator=(JsonParser&&) noexcept = default;
JsonParser::~JsonParser() = default;

arrow::Result<const JsonValue*> JsonParser::Parse(std::string_view text) {
  return impl_->ParseCopy(text);
}

arrow::Result<const JsonValue*> JsonParser::ParseInPlace(std::string_view line) {
  return impl_->Parse(line);
}

}  // namespace sakia
