#include "expression/values/field.h"

#include <charconv>
#include <cmath>

#include "expression/values/numbers.h"
#include "expression/values/unicode.h"

namespace sakia::expression {
namespace {

void AppendPadded(const Field& field, char align, std::string_view head, std::string_view body,
                  Text& out) {
  CheckLength(field.width);
  const int64_t room = std::max<int64_t>(field.width, 0) - std::ssize(head) - CountCharacters(body);
  int64_t before = align == '<' ? 0 : room;
  if (align == '^') before = room / 2;
  if (align == '=') out.Append(head);
  out.Repeat(field.fill, before);
  if (align != '=') out.Append(head);
  out.Append(body);
  out.Repeat(field.fill, room - before);
}

struct Numeral {
  bool negative;
  std::string_view prefix;
  std::string_view digits;
  std::string_view rest;
  int64_t group_size = 3;
  int64_t least_digits = 0;
};

void AppendNumeral(const Field& field, const Numeral& numeral, Text& out) {
  Text head(out.memory());
  if (numeral.negative || field.sign == '+' || field.sign == ' ') {
    head.Add(numeral.negative ? '-' : field.sign);
  }
  head.Append(numeral.prefix);
  const bool groups = field.grouping != 0 && !numeral.digits.empty();
  int64_t count = std::max(std::ssize(numeral.digits), numeral.least_digits);
  if (groups && field.fill == "0" && field.align == '=') {
    // Zeros that fill the field are grouped too.
    const int64_t room = field.width - std::ssize(head) - std::ssize(numeral.rest);
    count = std::max(count, room - (room - 1) / (numeral.group_size + 1));
  }
  Text body(out.memory());
  for (int64_t left = count; left > 0; --left) {
    if (groups && left < count && left % numeral.group_size == 0) body.Add(field.grouping);
    body.Add(left > std::ssize(numeral.digits) ? '0'
                                               : numeral.digits[numeral.digits.size() - left]);
  }
  body.Append(numeral.rest);
  const bool upper = field.type >= 'A' && field.type <= 'Z';
  Text cased(out.memory());
  AppendInCase(body.view(), upper ? Case::kUpper : Case::kLower, cased);
  AppendPadded(field, field.align != 0 ? field.align : '>', head.view(), cased.view(), out);
}

std::string_view Print(double number, std::chars_format format, int64_t precision, Memory& memory) {
  const size_t room = precision + 320;
  char* const text = memory.Allocate<char>(room);
  return {text, std::to_chars(text, text + room, number, format, static_cast<int>(precision)).ptr};
}

/// Type `g`, or none with a precision.
std::string_view PrintGeneral(const Field& field, double number, int64_t digits, Memory& memory) {
  const std::string_view text = Print(number, std::chars_format::scientific, digits - 1, memory);
  const size_t mark = text.find('e');
  int exponent = 0;
  std::from_chars(text.begin() + mark + (text[mark + 1] == '+' ? 2 : 1), text.end(), exponent);
  const bool fixed = exponent >= -4 && exponent < digits - (field.type == 0 ? 1 : 0);
  std::string_view mantissa =
      fixed ? Print(number, std::chars_format::fixed, digits - 1 - exponent, memory)
            : text.substr(0, mark);
  if (!field.alternate && mantissa.find('.') < mantissa.size()) {
    mantissa = mantissa.substr(0, mantissa.find_last_not_of('0') + 1);
    if (mantissa.ends_with('.')) mantissa.remove_suffix(1);
  }
  Text out(memory);
  out.Append(mantissa);
  if (!fixed) out.Append(text.substr(mark));
  if (fixed && field.type == 0 && mantissa.find('.') > mantissa.size()) out.Append(".0");
  return out.view();
}

std::string_view PrintMagnitude(const Field& field, double number, Memory& memory) {
  if (!std::isfinite(number) || (field.type == 0 && field.precision < 0)) {
    Text text(memory);
    AppendNumber(Value::Float(number), text);
    return text.view();
  }
  const int64_t precision = field.precision < 0 ? 6 : field.precision;
  const int type = field.type | 0x20;
  if (type == 'e') return Print(number, std::chars_format::scientific, precision, memory);
  if (type == 'f' || type == '%') return Print(number, std::chars_format::fixed, precision, memory);
  return PrintGeneral(field, number, std::max<int64_t>(precision, 1), memory);
}

}  // namespace

void Field::AppendText(std::string_view text, Text& out) const {
  if (precision >= 0) text = text.substr(0, OffsetOf(text, precision));
  AppendPadded(*this, align != 0 ? align : '<', "", text, out);
}

void Field::AppendInt(Value integer, Text& out) const {
  constexpr std::string_view kPrefixes = "0b0o0x0X";
  const size_t letter = kPrefixes.find(type);
  const bool decimal = letter == std::string_view::npos;
  int base = decimal ? 10 : 16;
  if (type == 'b' || type == 'o') base = type == 'b' ? 2 : 8;
  Text text(out.memory());
  AppendInteger(integer, base, text);
  const bool negative = text.view().starts_with('-');
  AppendNumeral(*this,
                {negative, alternate && !decimal ? kPrefixes.substr(letter - 1, 2) : "",
                 text.view().substr(negative ? 1 : 0), "", decimal ? 3 : 4, precision},
                out);
}

void Field::AppendFloat(double number, Text& out) const {
  const std::string_view text =
      PrintMagnitude(*this, std::abs(type == '%' ? number * 100 : number), out.memory());
  const size_t digits = std::ranges::find_if_not(text, IsAsciiDigit) - text.begin();
  Text rest(out.memory());
  if (alternate && digits > 0 && text.find('.') > text.size()) rest.Add('.');
  rest.Append(text.substr(digits));
  if (type == '%') rest.Add('%');
  const bool zero = digits > 0 && text.find_first_of("123456789") == std::string_view::npos;
  const bool negative = std::signbit(number) && !std::isnan(number) && !(zero && no_negative_zero);
  AppendNumeral(*this, {negative, "", text.substr(0, digits), rest.view()}, out);
}

}  // namespace sakia::expression
