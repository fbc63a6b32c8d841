#include "expression/values/json.h"

#include <cmath>
#include <functional>
#include <vector>

#include "expression/values/collections.h"
#include "expression/values/comparison.h"
#include "expression/values/dates.h"
#include "expression/values/numbers.h"
#include "format/json/parser.h"
#include "format/json/python_spelling.h"

namespace sakia::expression {
namespace {

/// Of None, a bool or a number.
JsonKind AppendBare(Value value, Text& out) {
  if (value.is(Kind::kNone)) {
    out.Append("null");
    return JsonKind::kNull;
  }
  if (value.is(Kind::kBool)) {
    out.Append(value.integer != 0 ? "true" : "false");
    return JsonKind::kBoolean;
  }
  if (value.is(Kind::kFloat) && !std::isfinite(value.as_double())) {
    if (value.as_double() < 0) out.Add('-');
    out.Append(std::isnan(value.as_double()) ? "NaN" : "Infinity");
    return JsonKind::kNonFinite;
  }
  const size_t start = out.size();
  AppendNumber(value, out);
  const auto marks_real = [](char letter) { return letter == '.' || letter > '9'; };
  return std::ranges::any_of(out.view().substr(start), marks_real) ? JsonKind::kReal
                                                                   : JsonKind::kInteger;
}

/// Fills in what lets a number's readers skip its text.
void MarkIfShort(JsonValue& number) {
  const std::string_view raw = number.raw();
  const bool negative = raw.starts_with('-');
  uint64_t units = 0;
  int digits = 0;
  size_t fraction = 0;
  for (size_t i = negative ? 1 : 0; i < raw.size(); ++i) {
    if (raw[i] == '.') {
      fraction = raw.size() - i - 1;
    } else if (raw[i] > '9' || ++digits > JsonValue::kMaxShortDigits) {
      return;
    } else {
      units = units * 10 + (raw[i] - '0');
    }
  }
  number.is_short = true;
  number.units = static_cast<int64_t>(negative ? -units : units);
  number.size = static_cast<uint32_t>(fraction);
}

JsonValue Scalar(Value value, Memory& memory) {
  if (value.is(Kind::kStr)) {
    return value.form == Form::kJson ? *value.json : memory.JsonString(value.text());
  }
  Text text(memory);
  if (value.is(Kind::kDate) || value.is(Kind::kDateTime)) {
    AppendIso(value, text);
    return memory.JsonString(text.view());
  }
  if (value.is_temporal() || value.is_collection()) {
    Fail("JSON has no place for this ", value.type_name(), "; str() makes text of it");
  }
  const JsonKind kind = AppendBare(value, text);
  JsonValue scalar = JsonValue::Scalar(kind, text.view());
  if (scalar.is_finite_number()) MarkIfShort(scalar);
  return scalar;
}

class Dumper {
 public:
  Dumper(const JsonStyle& style, Text& out) : style_(style), out_(out), memory_(out.memory()) {}

  void Append(Value value) {
    if (!value.is_collection()) {
      AppendScalar(Scalar(value, memory_));
      return;
    }
    const bool is_dict = value.is(Kind::kDict);
    Values contents = Contents(value, memory_);
    if (is_dict && style_.sort_keys) contents = SortedByKey(contents);
    out_.Add(is_dict ? '{' : '[');
    ++depth_;
    for (size_t i = 0; i < contents.size(); ++i) {
      if (i > 0) out_.Append(style_.comma);
      BreakLine();
      if (is_dict) AppendKey(contents[i++]);
      Append(contents[i]);
    }
    --depth_;
    if (!contents.empty()) BreakLine();
    out_.Add(is_dict ? '}' : ']');
  }

 private:
  void AppendScalar(const JsonValue& scalar) {
    if (!scalar.is(JsonKind::kString)) {
      out_.Append(scalar.raw());
      return;
    }
    if (!style_.ensure_ascii) {
      out_.Append((scalar.lone_surrogate ? scalar : memory_.JsonString(scalar.text())).raw());
      return;
    }
    thread_local ByteBuffer ascii;
    ascii.Truncate(0);
    AppendPythonJson(scalar, ascii);
    out_.Append(ascii.view());
  }

  void AppendKey(Value key) {
    const JsonValue scalar = Scalar(key, memory_);
    AppendScalar(scalar.is(JsonKind::kString) ? scalar : memory_.JsonString(scalar.raw()));
    out_.Append(style_.colon);
  }

  void BreakLine() {
    if (!style_.indent) return;
    out_.Add('\n');
    out_.Repeat(*style_.indent, depth_);
  }

  Values SortedByKey(Values contents) {
    std::vector<const Value*> keys;
    for (size_t i = 0; i < contents.size(); i += 2) keys.push_back(&contents[i]);
    // Unlike `sort`, this stays in bounds when NaN spoils the order.
    std::ranges::stable_sort(keys, [&](const Value* left, const Value* right) {
      return Compare(Operator::kLess, *left, *right, memory_);
    });
    List sorted(memory_, contents.size());
    for (const Value* key : keys) sorted.AddAll({key, 2});
    return sorted.items();
  }

  const JsonStyle& style_;
  Text& out_;
  Memory& memory_;
  int depth_ = 0;
};

/// A copy that borrows nothing from the parser of `root`.
const JsonValue& Keep(const JsonValue& root, Memory& memory) {
  const std::string_view old_text = root.raw();
  const char* const text = memory.Copy(old_text).data();
  const auto move = [&](const char*& data, size_t size) {
    const bool inside = !std::less()(data, old_text.begin()) && std::less()(data, old_text.end());
    data = inside ? text + (data - old_text.begin()) : memory.Copy({data, size}).data();
  };
  auto* const copy = memory.Allocate<JsonValue>(root.span);
  std::copy_n(&root, root.span, copy);
  for (JsonValue& value : std::span(copy, root.span)) {
    move(value.raw_data, value.raw_size);
    if (value.is(JsonKind::kString)) move(value.text_data, value.size);
    if (!value.is(JsonKind::kObject)) continue;
    for (JsonValue* child = &value + 1; child != &value + value.span; child += child->span) {
      move(child->key_data, child->key_size);
      move(child->raw_key_data, child->raw_key_size);
    }
  }
  return *copy;
}

}  // namespace

Value DumpJson(Value value, const JsonStyle& style, Memory& memory) {
  Text text(memory);
  Dumper(style, text).Append(value);
  return text.Finish();
}

const JsonValue& LoadJson(std::string_view text, Memory& memory) {
  // The parser takes no scalar on its own.
  Text wrapped(memory, text.size() + 2);
  wrapped.Add('[');
  wrapped.Append(text);
  wrapped.Add(']');
  thread_local JsonParser parser;
  const arrow::Result<const JsonValue*> array = parser.Parse(wrapped.view());
  if (!array.ok() || (*array)->size != 1) Fail("the text is not JSON, or is nested too deeply");
  return Keep(*(*array)->begin(), memory);
}

const JsonValue& ToJson(Value value, Memory& memory) {
  if (value.form == Form::kJson) return *value.json;
  if (value.is_collection()) {
    const JsonStyle compact{.comma = ",", .colon = ":", .ensure_ascii = false};
    return LoadJson(DumpJson(value, compact, memory).text(), memory);
  }
  return *std::construct_at(memory.Allocate<JsonValue>(1), Scalar(value, memory));
}

}  // namespace sakia::expression
