// The methods of strings.
#include <limits>
#include <optional>

#include "expression/library/builtin.h"
#include "expression/values/collections.h"
#include "expression/values/field.h"
#include "expression/values/unicode.h"

namespace sakia::expression {
namespace {

using enum Kind;

constexpr size_t kNowhere = std::string_view::npos;

/// A negative count stands for no limit.
int64_t AtMost(Value count) {
  const int64_t most = ExpectInt(count, -1);
  return most < 0 ? std::numeric_limits<int64_t>::max() : most;
}

template <Case kCase>
Value InCase(const Call& call) {
  Text text(call.memory, call.self.text().size());
  AppendInCase(call.self.text(), kCase, text);
  return text.Finish();
}

Value Title(const Call& call) {
  Text text(call.memory);
  for (std::string_view rest = call.self.text(); !rest.empty();) {
    const char* const word = rest.begin();
    while (!rest.empty() && IsCased(TakeFirst(rest))) {
    }
    AppendInCase({word, rest.begin()}, Case::kCapitalized, text);
  }
  return text.Finish();
}

template <Ends kEnds>
Value Stripped(const Call& call) {
  if (!call[0].is_something()) return Value::Str(Strip(call.self.text(), kEnds, IsSpace));
  const std::string_view dropped = ExpectStr(call[0]);
  return Value::Str(Strip(call.self.text(), kEnds, [&](std::string_view character) {
    return dropped.find(character) != kNowhere;
  }));
}

/// Takes the piece at one end, and the separator or space next to it. Nothing for the last piece.
std::optional<std::string_view> TakePiece(std::string_view& rest, Value separator, Ends from) {
  const std::string_view all = rest;
  const bool left = from == Ends::kLeft;
  if (!separator.is_something()) {
    const auto others = Strip(all, from, [](auto character) { return !IsSpace(character); });
    if (others.empty()) return {};
    rest = Strip(others, from, IsSpace);
    return left ? all.substr(0, all.size() - others.size()) : all.substr(others.size());
  }
  const size_t at = left ? all.find(separator.text()) : all.rfind(separator.text());
  if (at == kNowhere) return {};
  const std::string_view after = all.substr(at + separator.text().size());
  rest = left ? after : all.substr(0, at);
  return left ? all.substr(0, at) : after;
}

template <Ends kFrom>
Value Split(const Call& call) {
  const bool by_space = !call[0].is_something();
  if (!by_space && ExpectStr(call[0]).empty()) Fail("the separator is empty");
  std::string_view rest = by_space ? Strip(call.self.text(), kFrom, IsSpace) : call.self.text();
  List pieces(call.memory);
  for (int64_t splits = AtMost(call[1]); splits > 0; --splits) {
    const auto piece = TakePiece(rest, call[0], kFrom);
    if (!piece) break;
    pieces.Add(Value::Str(*piece));
  }
  if (!by_space || !rest.empty()) pieces.Add(Value::Str(rest));
  if (kFrom == Ends::kRight) std::ranges::reverse(pieces.items());
  return pieces.Finish();
}

Value Join(const Call& call) {
  Text text(call.memory);
  std::string_view separator;
  for (const Value item : Iterate(call[0], call.memory)) {
    text.Append(separator);
    text.Append(ExpectStr(item));
    separator = call.self.text();
  }
  return text.Finish();
}

Value Replace(const Call& call) {
  std::string_view rest = call.self.text();
  const std::string_view old = ExpectStr(call[0]);
  const std::string_view replacement = ExpectStr(call[1]);
  Text text(call.memory, rest.size());
  for (int64_t times = AtMost(call[2]); times > 0; --times) {
    const auto before = TakePiece(rest, call[0], Ends::kLeft);
    if (!before) break;
    text.Append(*before);
    text.Append(replacement);
    if (!old.empty()) continue;
    if (rest.empty()) break;
    text.Append(TakeFirst(rest));
  }
  text.Append(rest);
  return text.Finish();
}

/// The part between the arguments `start` and `end`; nothing if they cross.
std::optional<std::string_view> Window(const Call& call) {
  const std::string_view text = call.self.text();
  if (!call[1].given()) return text;
  const int64_t length = CountCharacters(text);
  const auto bound = [&](Value given, int64_t otherwise) {
    const int64_t index = given.is_something() ? ExpectInt(given) : otherwise;
    return index < 0 ? std::max<int64_t>(index + length, 0) : index;
  };
  const int64_t start = bound(call[1], 0);
  const int64_t end = std::min(bound(call[2], length), length);
  if (start > end) return {};
  return text.substr(0, OffsetOf(text, end)).substr(OffsetOf(text, start));
}

bool HasAffix(std::string_view text, Value affix, Ends end) {
  return end == Ends::kLeft ? text.starts_with(ExpectStr(affix)) : text.ends_with(ExpectStr(affix));
}

template <Ends kEnd>
Value HasAnyAffix(const Call& call) {
  const auto window = Window(call);
  const Values affixes =
      call[0].is(kTuple) ? Contents(call[0], call.memory) : call.arguments.first(1);
  return Value::Bool(std::ranges::any_of(affixes, [&](Value affix) {
    return HasAffix(window.value_or(""), affix, kEnd) && window.has_value();
  }));
}

template <Ends kEnd>
Value RemoveAffix(const Call& call) {
  const std::string_view text = call.self.text();
  const size_t size = HasAffix(text, call[0], kEnd) ? call[0].text().size() : 0;
  return Value::Str(text.substr(kEnd == Ends::kLeft ? size : 0, text.size() - size));
}

template <Ends kFrom>
Value Find(const Call& call) {
  const std::string_view part = ExpectStr(call[0]);
  const auto window = Window(call);
  if (!window) return Value::Int(-1);
  const size_t at = kFrom == Ends::kLeft ? window->find(part) : window->rfind(part);
  if (at == kNowhere) return Value::Int(-1);
  return Value::Int(CountCharacters({call.self.text().begin(), window->begin() + at}));
}

Value Count(const Call& call) {
  const std::string_view part = ExpectStr(call[0]);
  auto window = Window(call);
  if (!window) return Value::Int(0);
  if (part.empty()) return Value::Int(CountCharacters(*window) + 1);
  int64_t count = 0;
  while (TakePiece(*window, call[0], Ends::kLeft)) ++count;
  return Value::Int(count);
}

template <char kAlign>
Value Justify(const Call& call) {
  const std::string_view fill = call[1].given() ? ExpectStr(call[1]) : " ";
  if (CountCharacters(fill) != 1) Fail("the fill is not one character");
  Text text(call.memory);
  Field{.fill = fill, .align = kAlign, .width = ExpectInt(call[0])}.AppendText(call.self.text(),
                                                                               text);
  return text.Finish();
}

Value ZeroFill(const Call& call) {
  const std::string_view digits = call.self.text();
  const int64_t width = std::max<int64_t>(ExpectInt(call[0]), 0);
  CheckLength(width);
  const size_t sign = digits.starts_with('-') || digits.starts_with('+') ? 1 : 0;
  Text text(call.memory);
  text.Append(digits.substr(0, sign));
  text.Repeat("0", width - CountCharacters(digits));
  text.Append(digits.substr(sign));
  return text.Finish();
}

template <bool (*kInClass)(std::string_view)>
Value IsAll(const Call& call) {
  const std::string_view text = call.self.text();
  return Value::Bool(!text.empty() && Strip(text, Ends::kLeft, kInClass).empty());
}

constexpr auto kMethods = std::to_array<Builtin>({
    {kStr, "lower", "", InCase<Case::kLower>},
    {kStr, "upper", "", InCase<Case::kUpper>},
    {kStr, "capitalize", "", InCase<Case::kCapitalized>},
    {kStr, "title", "", Title},
    {kStr, "strip", "chars? /", Stripped<Ends::kBoth>},
    {kStr, "lstrip", "chars? /", Stripped<Ends::kLeft>},
    {kStr, "rstrip", "chars? /", Stripped<Ends::kRight>},
    {kStr, "split", "sep? maxsplit?", Split<Ends::kLeft>},
    {kStr, "rsplit", "sep? maxsplit?", Split<Ends::kRight>},
    {kStr, "join", "iterable /", Join},
    {kStr, "replace", "old new count? /", Replace},
    {kStr, "startswith", "prefix start? end? /", HasAnyAffix<Ends::kLeft>},
    {kStr, "endswith", "suffix start? end? /", HasAnyAffix<Ends::kRight>},
    {kStr, "removeprefix", "prefix /", RemoveAffix<Ends::kLeft>},
    {kStr, "removesuffix", "suffix /", RemoveAffix<Ends::kRight>},
    {kStr, "find", "sub start? end? /", Find<Ends::kLeft>},
    {kStr, "rfind", "sub start? end? /", Find<Ends::kRight>},
    {kStr, "count", "sub start? end? /", Count},
    {kStr, "ljust", "width fillchar? /", Justify<'<'>},
    {kStr, "rjust", "width fillchar? /", Justify<'>'>},
    {kStr, "zfill", "width /", ZeroFill},
    {kStr, "isdigit", "", IsAll<IsDigit>},
    {kStr, "isalpha", "", IsAll<IsLetter>},
    {kStr, "isspace", "", IsAll<IsSpace>},
});

}  // namespace

std::span<const Builtin> StringMethods() { return kMethods; }

}  // namespace sakia::expression
