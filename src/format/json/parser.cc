#include "format/json/parser.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <format>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <simdjson.h>

#include "base/byte_buffer.h"
#include "base/utf16.h"
#include "base/utf8.h"
#include "format/json/bare_token.h"

namespace sakia {
namespace {

static_assert(JsonParser::kPaddingBytes >= simdjson::SIMDJSON_PADDING);

constexpr std::string_view kMisplaced = "a comma, colon, quote or bracket is missing or misplaced";
constexpr std::string_view kLoneCr = "a line ends in a carriage return, and needs a line feed";
constexpr std::string_view kWrongEscape = "a string has a wrong escape";

/// The byte before the end of `token` can be read, even if it is empty.
[[gnu::always_inline]] inline std::string_view WithoutTrailingSpace(std::string_view token) {
  if (static_cast<unsigned char>(token.end()[-1]) <= ' ') [[unlikely]] {
    return token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
  }
  return token;
}

/// Whether the member's name has half a surrogate pair, for which it keeps its escapes.
bool StaysEscaped(const JsonValue& member) {
  return member.key_data == member.raw_key_data + 1 && member.key().name.contains('\\');
}

/// Spells `value` again with no white space and each key once. False if two keys are only taken
/// for the same, as `"\ud800"` and `"\\ud800"` are.
bool AppendWithoutRepeats(const JsonValue& value, ByteBuffer& out) {
  const bool is_object = value.is(JsonKind::kObject);
  if (!is_object && !value.is(JsonKind::kArray)) {
    out.Append(value.raw());
    return true;
  }
  std::vector<const JsonValue*> kept;
  std::unordered_map<std::string_view, size_t> place_of;
  for (const JsonValue& child : value) {
    const size_t place =
        is_object ? place_of.emplace(child.key().name, kept.size()).first->second : kept.size();
    kept.resize(std::max(kept.size(), place + 1));
    if (kept[place] && StaysEscaped(*kept[place]) != StaysEscaped(child)) return false;
    kept[place] = &child;
  }
  out.Append(is_object ? '{' : '[');
  for (const JsonValue* child : kept) {
    if (child != kept.front()) out.Append(',');
    if (is_object) {
      out.Append(child->raw_key());
      out.Append(':');
    }
    if (!AppendWithoutRepeats(*child, out)) return false;
  }
  out.Append(is_object ? '}' : ']');
  return true;
}

}  // namespace

JsonKind KindOfBareToken(std::string_view token) {
  const std::string padded = std::string(token).append(sizeof(uint64_t), '\0');
  JsonValue ignored{};
  return ReadBareToken({padded.data(), token.size()}, ignored);
}

// simdjson finds the tokens, checks UTF-8 and decodes escapes. Its On-Demand API leaves bare tokens
// unchecked and its DOM refuses large numbers, so the walk over the tokens is ours.
class JsonParser::Impl {
 public:
  Impl() {
    if (simdjson::get_active_implementation()->create_dom_parser_implementation(
            kFirstCapacity, /*max_depth=*/1, indexer_) != simdjson::SUCCESS) {
      throw std::bad_alloc();
    }
  }

  arrow::Result<const JsonValue*> ParseCopy(std::string_view text) {
    ByteBuffer copy;
    copy.Append(text);
    return Parse(Own(std::move(copy)));
  }

  void StartLines(std::string_view lines) { unindexed_ = lines; }

  // Finding the tokens of many short lines at once is quicker. A line that is unusual in any way is
  // parsed again alone, and so is the rest of its block.
  arrow::Result<const JsonValue*> ParseLine(std::string_view line) {
    if (line.begin() >= unindexed_.begin()) {
      const std::string_view rest(line.begin(), unindexed_.end());
      const size_t most = std::clamp(kBlockBytes, line.size() + 1, rest.size());
      const auto* const end = static_cast<const char*>(memrchr(rest.data(), '\n', most));
      unindexed_ = {end + 1, rest.end()};
      Index({rest.begin(), end});
    }
    return ReadFromBlock(line) ? root() : Parse(line);
  }

  arrow::Result<const JsonValue*> Parse(std::string_view text) {
    if (!Index(WithoutByteOrderMark(text)) || !ReadAll()) [[unlikely]] {
      if (Utf16Decoder::ForStart(text)) {
        return arrow::Status::Invalid("the text is UTF-16, not UTF-8");
      }
      return arrow::Status::Invalid("not valid JSON", problem_);
    }
    if (repeated_key_) [[unlikely]] {
      ByteBuffer clean;
      if (!AppendWithoutRepeats(*root(), clean)) {
        return arrow::Status::Invalid("a key with half a surrogate pair reads the same as another");
      }
      return Parse(Own(std::move(clean)));
    }
    return root();
  }

  std::shared_ptr<const JsonValue> TakeResult() {
    struct Kept {
      std::vector<JsonValue> values;
      ByteBuffer text;
      ByteBuffer decoded;
    };
    const auto kept = std::make_shared<Kept>(std::vector(root(), root() + root()->span),
                                             std::move(owned_text_), std::move(decoded_));
    return {kept, kept->values.data()};
  }

 private:
  static constexpr size_t kFirstCapacity = 1024;
  static constexpr size_t kBlockBytes = 8 << 10;
  static constexpr int kStampShifts = 48;

  /// The next token, by its offset in the text, and the place of the next value. Two words, so that
  /// it stays in registers. False after a failure.
  struct Cursor {
    explicit operator bool() const { return token != nullptr; }

    const uint32_t* token = nullptr;
    JsonValue* value = nullptr;
  };

  JsonValue* root() const { return reinterpret_cast<JsonValue*>(values_.data()); }

  std::string_view Own(ByteBuffer text) {
    const size_t size = text.size();
    text.ZeroFillTo(size + 1 + kPaddingBytes);
    owned_text_ = std::move(text);
    return owned_text_.view().substr(0, size);
  }

  /// Finds the tokens of `text`, and makes room for all that they can become.
  bool Index(std::string_view text) {
    text_ = text;
    unread_ = {};
    if (!FindTokens()) return false;
    const std::span tokens(indexer_->structural_indexes.get(), indexer_->n_structural_indexes);
    const size_t max_values = MaxValuesOf(tokens);
    if (max_values > kMaxValues) return Fail(std::format("it has over {} values", kMaxValues));
    values_.Reserve(max_values * sizeof(JsonValue));
    decoded_.Truncate(0);
    decoded_.Reserve(text_.size() + kPaddingBytes);
    FindBackslashFrom(text_.begin());
    unread_ = tokens;
    return true;
  }

  bool ReadAll() {
    const bool is_read = ReadDocument();
    const std::span rest = std::exchange(unread_, {});
    return is_read &&
           (rest.empty() ||
            FailAt(rest.data(),
                   text_[rest[0] - 1] == '\r' ? kLoneCr : "text follows the end of the value"));
  }

  /// Whether the next document of the block is sound, and is all of `line`.
  bool ReadFromBlock(std::string_view line) {
    // After the last token, simdjson puts one at the end of the text.
    const auto place = [this](std::ptrdiff_t token) {
      return text_.begin() + *(unread_.data() + token);
    };
    return !unread_.empty() && place(0) >= line.begin() && ReadDocument() && !repeated_key_ &&
           place(-1) < line.end() && place(0) >= line.end();
  }

  /// Takes one object or list from the front of `unread_`.
  bool ReadDocument() {
    if (text_[unread_[0]] != '{' && text_[unread_[0]] != '[') return Fail("it is not an object");
    repeated_key_ = false;
    // The next record probably has the same keys, so other bits of their hashes get a try.
    if (std::exchange(stamps_clashed_, false)) stamp_shift_ = (stamp_shift_ + 1) % kStampShifts;
    if (containers_ > UINT32_MAX - kMaxValues) {
      containers_ = 0;
      key_stamps_ = {};
    }

    const Cursor end = ReadValue(text_.begin(), {unread_.data(), root()}, 1);
    if (end) unread_ = {end.token, std::to_address(unread_.end())};
    return static_cast<bool>(end);
  }

  bool FindTokens() {
    if (text_.size() > simdjson::SIMDJSON_MAXSIZE_BYTES) return Fail("it is longer than 4 GiB");
    if (text_.size() > indexer_->capacity() &&
        indexer_->set_capacity(std::min(text_.size() * 5 / 4, simdjson::SIMDJSON_MAXSIZE_BYTES)) !=
            simdjson::SUCCESS) {
      throw std::bad_alloc();
    }
    const simdjson::error_code error =
        indexer_->stage1(reinterpret_cast<const uint8_t*>(text_.data()), text_.size(),
                         simdjson::stage1_mode::regular);
    return error == simdjson::SUCCESS || Fail(Explain(error));
  }

  /// Each value but the first follows a comma or an opening bracket.
  size_t MaxValuesOf(std::span<const uint32_t> tokens) const {
    constexpr size_t kNotWorthCounting = 1 << 16;
    if (tokens.size() < kNotWorthCounting) return tokens.size() + 1;
    return 1 + std::ranges::count_if(tokens, [this](uint32_t at) {
             return text_[at] == ',' || text_[at] == '[' || text_[at] == '{';
           });
  }

  // `text` is `text_`, kept in a register. Two empty tokens follow the last.
  [[gnu::always_inline]] Cursor ReadValue(const char* text, Cursor at, int depth) {
    JsonValue& value = *at.value;
    const char* const start = text + at.token[0];
    value.raw_data = start;
    value.span = 1;
    value.kind = JsonKind::kString;
    value.is_short = false;
    value.lone_surrogate = false;
    value.edited = false;
    if (*start == '"') {
      const std::string_view token = WithoutTrailingSpace({start, text + at.token[1]});
      const std::string_view content = ContentOf(token, value.lone_surrogate);
      if (!content.data()) return FailAt(at.token, kWrongEscape);
      value.raw_size = static_cast<uint32_t>(token.size());
      value.text_data = content.data();
      value.size = static_cast<uint32_t>(content.size());
    } else if (*start == '{') {
      return ReadContainer<JsonKind::kObject>(at, depth);
    } else if (*start == '[') {
      return ReadContainer<JsonKind::kArray>(at, depth);
    } else {
      const std::string_view token = WithoutTrailingSpace({start, text + at.token[1]});
      value.raw_size = static_cast<uint32_t>(token.size());
      value.kind = ReadBareToken(token, value);
      if (value.is(JsonKind::kString)) return FailAt(at.token, "a value is missing or misspelled");
    }
    return {at.token + 1, at.value + 1};
  }

  template <JsonKind Kind>
  [[gnu::noinline]] Cursor ReadContainer(Cursor at, int depth) {
    constexpr bool kIsObject = Kind == JsonKind::kObject;
    constexpr char kClose = kIsObject ? '}' : ']';
    if (depth > kMaxDepth) return FailTooDeep(at.token);
    const char* const text = text_.data();
    JsonValue& container = *at.value++;
    const uint32_t serial = ++containers_;
    container.size = 0;
    bool may_repeat = false;
    bool goes_on = text[at.token[1]] != kClose;
    if (!goes_on) ++at.token;
    for (; goes_on; goes_on = text[*at.token] == ',') {
      ++at.token;
      ++container.size;
      if constexpr (kIsObject) {
        if (text[at.token[0]] != '"' || text[at.token[1]] != ':') {
          return FailAt(at.token, kMisplaced);
        }
        if (!ReadKey({text + at.token[0], text + at.token[1]}, *at.value)) {
          return FailAt(at.token, kWrongEscape);
        }
        may_repeat |= Stamp((at.value->key_hash >> stamp_shift_) + depth, serial);
        at.token += 2;
      }
      at = ReadValue(text, at, depth + 1);
      if (!at) return at;
    }
    if (text[*at.token] != kClose) return FailAt(at.token, kMisplaced);
    container.kind = Kind;
    container.raw_size = static_cast<uint32_t>(text + *at.token + 1 - container.raw_data);
    container.span = static_cast<uint32_t>(at.value - &container);
    if (may_repeat) {
      repeated_key_ |= HasRepeatedKey(container);
      stamps_clashed_ = true;
    }
    return {at.token + 1, at.value};
  }

  /// Marks a key's slot with its object's serial number. True if that object, or one inside it, had
  /// marked the slot already, as it has for any repeated key.
  bool Stamp(uint64_t hash, uint32_t serial) {
    return std::exchange(key_stamps_[hash % key_stamps_.size()], serial) >= serial;
  }

  [[gnu::always_inline]] bool ReadKey(std::string_view token, JsonValue& member) {
    token = WithoutTrailingSpace(token);
    member.raw_key_data = token.data();
    member.raw_key_size = static_cast<uint32_t>(token.size());
    std::string_view name(token.data() + 1, token.size() - 2);
    if (HasEscape(token)) [[unlikely]] {
      bool lone_surrogate = false;
      const std::string_view content = Unescape(token, lone_surrogate);
      if (!content.data()) return false;
      // Such a name stays escaped, or two of them would become the same.
      if (!lone_surrogate) name = content;
    }
    member.set_key(JsonKey::OfPadded(name));
    return true;
  }

  bool HasEscape(std::string_view token) const { return next_backslash_ < token.end(); }

  /// Of a string's token. Its data is null if an escape is wrong.
  [[gnu::always_inline]] std::string_view ContentOf(std::string_view token, bool& lone_surrogate) {
    if (!HasEscape(token)) [[likely]] {
      return {token.data() + 1, token.size() - 2};
    }
    return Unescape(token, lone_surrogate);
  }

  [[gnu::noinline]] std::string_view Unescape(std::string_view token, bool& lone_surrogate) {
    const auto* content = reinterpret_cast<const uint8_t*>(token.data() + 1);
    char* const start = decoded_.Reserve(0);
    auto* const out = reinterpret_cast<uint8_t*>(start);
    const uint8_t* end = indexer_->parse_string(content, out, /*allow_replacement=*/false);
    if (!end) {
      lone_surrogate = true;
      end = indexer_->parse_string(content, out, /*allow_replacement=*/true);
      if (!end) return {};
    }
    decoded_.Advance(end - out);
    FindBackslashFrom(token.end());
    return {start, static_cast<size_t>(end - out)};
  }

  void FindBackslashFrom(const char* from) {
    const void* found = std::memchr(from, '\\', static_cast<size_t>(text_.end() - from));
    next_backslash_ = found ? static_cast<const char*>(found) : text_.end();
  }

  [[gnu::noinline]] bool HasRepeatedKey(const JsonValue& object) {
    const size_t mask = std::bit_ceil(size_t{object.size} * 4) - 1;
    seen_members_.assign(mask + 1, 0);
    for (const JsonValue& member : object) {
      size_t slot = member.key_hash & mask;
      for (; seen_members_[slot] != 0; slot = (slot + 1) & mask) {
        if ((&object)[seen_members_[slot]].key() == member.key()) return true;
      }
      seen_members_[slot] = static_cast<uint32_t>(&member - &object);
    }
    return false;
  }

  [[gnu::cold]] static std::string_view Explain(simdjson::error_code error) {
    switch (error) {
      case simdjson::UTF8_ERROR:
        return "it has bytes that are not UTF-8";
      case simdjson::UNCLOSED_STRING:
        return "a string is not closed";
      case simdjson::UNESCAPED_CHARS:
        return "a string has a control character that is not escaped";
      case simdjson::EMPTY:
        return "it is not an object";
      default:
        return simdjson::error_message(error);
    }
  }

  [[gnu::cold]] bool Fail(std::string_view problem) {
    problem_ = std::format(": {}", problem);
    return false;
  }

  [[gnu::cold, gnu::noinline]] Cursor FailAt(const uint32_t* token, std::string_view problem) {
    const bool is_closed =
        WithoutTrailingSpace(text_).ends_with(root()->raw_data[0] == '{' ? '}' : ']');
    if (*token == text_.size() || (token[1] == text_.size() && !is_closed))
      problem = "it is cut short, or text follows its end";
    problem_ = std::format(" at byte {}: {}", *token + 1, problem);
    return {};
  }

  [[gnu::cold, gnu::noinline]] Cursor FailTooDeep(const uint32_t* token) {
    return FailAt(token, std::format("it nests deeper than {} levels", kMaxDepth));
  }

  std::unique_ptr<simdjson::internal::dom_parser_implementation> indexer_;
  std::string_view unindexed_;
  std::string_view text_;
  std::span<const uint32_t> unread_;  ///< Tokens of `text_`.
  ByteBuffer values_;
  ByteBuffer decoded_;
  ByteBuffer owned_text_;
  const char* next_backslash_ = nullptr;
  uint32_t containers_ = 0;
  std::array<uint32_t, 4096> key_stamps_{};
  int stamp_shift_ = 0;
  bool stamps_clashed_ = false;
  std::vector<uint32_t> seen_members_;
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

void JsonParser::StartLines(std::string_view lines) { impl_->StartLines(lines); }

arrow::Result<const JsonValue*> JsonParser::ParseLine(std::string_view line) {
  return impl_->ParseLine(line);
}

std::shared_ptr<const JsonValue> JsonParser::TakeResult() { return impl_->TakeResult(); }

}  // namespace sakia
