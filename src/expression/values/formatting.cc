#include "expression/values/formatting.h"

#include "expression/values/collections.h"
#include "expression/values/dates.h"
#include "expression/values/field.h"
#include "expression/values/long_numbers.h"
#include "expression/values/numbers.h"
#include "expression/values/spelling.h"
#include "expression/values/unicode.h"

namespace sakia::expression {
namespace {

bool IsAnyOf(char letter, std::string_view letters) { return letters.contains(letter); }

/// The first letter, if it is one of `letters`; else 0.
char TakeAnyOf(std::string_view& text, std::string_view letters) {
  return !text.empty() && IsAnyOf(text[0], letters) ? TakeFirst(text)[0] : '\0';
}

bool Take(std::string_view& text, char letter) { return TakeAnyOf(text, {&letter, 1}) != 0; }

int64_t TakeCount(std::string_view& text) {
  int64_t count = 0;
  while (!text.empty() && IsAsciiDigit(text[0])) {
    count = count * 10 + (TakeFirst(text)[0] - '0');
    CheckLength(count);
  }
  return count;
}

Field ParseSpec(std::string_view spec, bool for_number) {
  constexpr std::string_view kAlignments = "<>=^";
  Field field;
  std::string_view after_fill = spec;
  const std::string_view fill = TakeFirst(after_fill);
  const bool has_fill = !after_fill.empty() && IsAnyOf(after_fill[0], kAlignments);
  if (has_fill) {
    field.fill = fill;
    spec = after_fill;
  }
  field.align = TakeAnyOf(spec, kAlignments);
  field.sign = TakeAnyOf(spec, "+- ");
  field.no_negative_zero = Take(spec, 'z');
  field.alternate = Take(spec, '#');
  if (!has_fill && Take(spec, '0')) {
    field.fill = "0";
    if (field.align == 0 && for_number) field.align = '=';
  }
  field.width = TakeCount(spec);
  field.grouping = TakeAnyOf(spec, ",_");
  if (Take(spec, '.')) {
    if (spec.empty() || !IsAsciiDigit(spec[0])) Fail("the format spec lacks its precision");
    field.precision = TakeCount(spec);
  }
  field.type = TakeAnyOf(spec, "sbcdoxXneEfFgG%");
  if (!spec.empty() || (field.grouping != 0 && IsAnyOf(field.type, "scn")) ||
      (field.grouping == ',' && IsAnyOf(field.type, "boxX"))) {
    Fail("the format spec is not valid");
  }
  return field;
}

void AppendCharacter(Field field, Value point, Text& out) {
  Text character(out.memory());
  AppendCodePoint(ExpectInt(point), character);
  if (field.align == 0) field.align = '>';
  field.AppendText(character.view(), out);
}

/// False if the field does not suit the value, which is a string, an integer or a float.
bool AppendIfSuited(const Field& field, Value value, Text& out) {
  const bool plain = field.sign == 0 && !field.alternate && !field.no_negative_zero;
  if (value.is(Kind::kStr)) {
    if (!plain || field.grouping != 0 || field.align == '=') return false;
    field.AppendText(value.text(), out);
    return field.type == 0 || field.type == 's';
  }
  if (value.is(Kind::kFloat) || IsAnyOf(field.type, "eEfFgG%")) {
    field.AppendFloat(ToFloat(value), out);
    return !IsAnyOf(field.type, "sbcdoxX");
  }
  if (field.precision >= 0 || field.no_negative_zero || field.type == 's') return false;
  if (field.type == 'c') {
    AppendCharacter(field, value, out);
    return plain;
  }
  field.AppendInt(value, out);
  return true;
}

class PercentFormatter {
 public:
  PercentFormatter(std::string_view format, const Value& arguments, Memory& memory)
      : rest_(format),
        whole_(arguments),
        unused_(arguments.is(Kind::kTuple) ? Contents(arguments, memory) : Values(&arguments, 1)),
        out_(memory) {}

  Value Run() {
    for (size_t at = rest_.find('%'); at < rest_.size(); at = rest_.find('%')) {
      out_.Append(rest_.substr(0, at));
      rest_.remove_prefix(at + 1);
      if (Take(rest_, '%')) {
        out_.Add('%');
        continue;
      }
      if (Take(rest_, '(')) ChooseByKey();
      const Field field = ReadField();
      Convert(field, Next());
    }
    out_.Append(rest_);
    // Python lets anything with `[]` go unused, but for a tuple or a string.
    if (!unused_.empty() && !whole_.is(Kind::kDict) && !whole_.is(Kind::kList)) {
      Fail("the % format has too many arguments");
    }
    return Limited(out_.Finish());
  }

 private:
  Value Next() {
    if (unused_.empty()) Fail("the % format has too few arguments");
    const Value next = unused_.front();
    unused_ = unused_.subspan(1);
    return next;
  }

  void ChooseByKey() {
    if (!whole_.is(Kind::kDict)) FailType("a dict", whole_);
    const size_t end = rest_.find(')');
    if (end == std::string_view::npos) Fail("a key of the % format has no end");
    chosen_ = Subscript(whole_, Value::Str(rest_.substr(0, end)), out_.memory());
    unused_ = {&chosen_, 1};
    rest_.remove_prefix(end + 1);
  }

  int64_t ReadCount() {
    const int64_t count = Take(rest_, '*') ? ExpectInt(Next()) : TakeCount(rest_);
    CheckLength(std::abs(count));
    return count;
  }

  Field ReadField() {
    const std::string_view flags = rest_.substr(0, rest_.find_first_not_of("-+ #0"));
    rest_.remove_prefix(flags.size());
    Field field{.align = '>', .alternate = IsAnyOf('#', flags)};
    if (IsAnyOf(' ', flags)) field.sign = ' ';
    if (IsAnyOf('+', flags)) field.sign = '+';
    const int64_t width = ReadCount();
    field.width = std::abs(width);
    if (Take(rest_, '.')) field.precision = std::max<int64_t>(ReadCount(), 0);
    TakeAnyOf(rest_, "hlL");
    field.type = TakeAnyOf(rest_, "sracdiuoxXeEfFgG");
    if (field.type == 0) Fail("the % format is not valid");
    if (width < 0 || IsAnyOf('-', flags)) {
      field.align = '<';
    } else if (IsAnyOf('0', flags) && !IsAnyOf(field.type, "srac")) {
      field.align = '=';
      field.fill = "0";
    }
    return field;
  }

  void Convert(Field field, Value value) {
    if (IsAnyOf(field.type, "eEfFgG")) {
      field.AppendFloat(ToFloat(value), out_);
      return;
    }
    if (IsAnyOf(field.type, "oxX") && !value.is_integer()) FailType("an int", value);
    if (IsAnyOf(field.type, "diuoxX")) {
      field.AppendInt(ToInt(value, out_.memory()), out_);
      return;
    }
    if (field.type == 'c') {
      field.precision = -1;
      if (!value.is(Kind::kStr) || CountCharacters(value.text()) != 1) {
        AppendCharacter(field, value, out_);
        return;
      }
    }
    Text text(out_.memory());
    if (field.type == 'a') {
      AppendAsciiRepr(value, text);
    } else {
      (field.type == 'r' ? AppendRepr : AppendStr)(value, text);
    }
    field.AppendText(text.view(), out_);
  }

  std::string_view rest_;
  Value whole_;
  Value chosen_;
  Values unused_;
  Text out_;
};

}  // namespace

void AppendFormatted(Value value, std::string_view spec, Text& out) {
  if (spec.empty()) {
    AppendStr(value, out);
    return;
  }
  if (value.is(Kind::kDate) || value.is(Kind::kDateTime)) {
    AppendStrftime(value, spec, out);
    return;
  }
  if (value.is_number() || value.is(Kind::kStr)) {
    const Field field = ParseSpec(spec, value.is_number());
    if (value.is(Kind::kDecimal)) {
      AppendLong(value, spec, out);
      return;
    }
    if (AppendIfSuited(field, value, out)) return;
  }
  Fail("the format spec does not suit this ", value.type_name());
}

Value PercentFormat(std::string_view format, Value arguments, Memory& memory) {
  return PercentFormatter(format, arguments, memory).Run();
}

}  // namespace sakia::expression
