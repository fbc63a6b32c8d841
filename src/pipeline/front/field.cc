#include "pipeline/front/field.h"

#include <charconv>
#include <format>

#include <arrow/util/string.h>

#include "sakia/error.h"

namespace sakia::pipeline {
namespace {

using arrow::internal::AsciiToLower;
using arrow::internal::JoinStrings;
using Kind = YamlNode::Kind;

}  // namespace

bool IsBlank(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

void Problems::AddShape(int line, std::string_view path, std::string_view message) {
  if (!shape_.empty()) return;
  shape_ = std::format("line {}: {}{}{}", line, path, path.empty() ? "" : ": ", message);
}

void Problems::AddRule(std::string_view path, std::string_view message) {
  rules_.push_back(std::format("  - {}: {}", path, message));
}

arrow::Status Problems::ToStatus() const {
  if (!shape_.empty()) return Error(ErrorKind::kConfig, file_, ": ", shape_);
  if (rules_.empty()) return arrow::Status::OK();
  return Error(ErrorKind::kConfig, file_, " has ", rules_.size(), " validation issue(s):\n",
               JoinStrings(rules_, "\n"));
}

bool Field::Holds(Kind kind, std::string_view expected) const {
  if (!present()) return false;
  if (node_->kind != kind) Misshapen(std::format("expected {}", expected));
  return node_->kind == kind;
}

Field Field::Member(const YamlNode* member, std::string_view key) const {
  return {member, member ? member->line : line_,
          std::format("{}{}{}", path_, path_.empty() ? "" : ".", key), problems_};
}

Field Field::operator[](std::string_view key) const {
  return Member(Holds(Kind::kMap, "`key: value` pairs") ? node_->Find(key) : nullptr, key);
}

std::vector<Field> Field::Items() const {
  std::vector<Field> items;
  if (!Holds(Kind::kList, "a list")) return items;
  for (const YamlNode& item : node_->children) {
    items.push_back({&item, item.line, std::format("{}[{}]", path_, items.size()), problems_});
  }
  return items;
}

std::vector<Field> Field::Members() const {
  std::vector<Field> members;
  if (!Holds(Kind::kMap, "`key: value` pairs")) return members;
  for (const YamlNode& member : node_->children) members.push_back(Member(&member, member.key));
  return members;
}

Field Field::Required() const {
  if (!present()) Misshapen("is required");
  return *this;
}

void Field::Only(const std::vector<std::string_view>& keys) const {
  for (const Field& member : Members()) {
    if (std::ranges::count(keys, member.key()) > 0) continue;
    // A mistyped line can put a secret where a key belongs.
    const bool plain = member.key().find_first_of(":=@/ ") == std::string::npos;
    problems_->AddShape(member.line_, plain ? member.path_ : path_,
                        "unknown key; expected one of: " + JoinStrings(keys, ", "));
  }
}

std::string Field::Text(std::string_view fallback) const {
  return Holds(Kind::kScalar, "a single value") ? node_->text : std::string(fallback);
}

std::string Field::Word(std::string_view fallback) const {
  if (is_scalar() && IsBlank(node_->text)) Breaks("must not be blank");
  return Text(fallback);
}

std::vector<std::string> Field::Words() const {
  std::vector<std::string> words;
  for (const Field& item : Items()) words.push_back(item.Required().Word());
  return words;
}

bool Field::Flag(bool fallback) const {
  if (!present()) return fallback;
  const std::string text = AsciiToLower(Text());
  if (text == "true" || text == "yes" || text == "on") return true;
  if (text != "false" && text != "no" && text != "off") Misshapen("expected true or false");
  return false;
}

int64_t Field::Integer(int64_t fallback, int64_t least, int64_t most) const {
  if (!present()) return fallback;
  const std::string text = Text();
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) {
    Misshapen("expected a whole number");
  } else if (number < least) {
    Breaks(std::format("must be at least {}", least));
  } else if (number > most) {
    Breaks(std::format("must be at most {}", most));
  } else {
    return number;
  }
  return fallback;
}

size_t Field::OneOf(const std::vector<std::string_view>& names) const {
  const auto found = std::ranges::find(names, Text(names.front()));
  if (found != names.end()) return static_cast<size_t>(found - names.begin());
  Misshapen("expected one of: " + JoinStrings(names, ", "));
  return 0;
}

}  // namespace sakia::pipeline
