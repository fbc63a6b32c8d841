// One string, int or float, laid out in a field of a given width.
#pragma once

#include <cstdint>
#include <string_view>

#include "expression/values/memory.h"

namespace sakia::expression {

/// The parts of a format spec. A letter that was not given is 0.
struct Field {
  void AppendText(std::string_view text, Text& out) const;
  /// The precision is the least number of digits.
  void AppendInt(Value integer, Text& out) const;
  void AppendFloat(double number, Text& out) const;

  std::string_view fill = " ";
  char align = 0;
  char sign = 0;
  bool no_negative_zero = false;
  bool alternate = false;
  int64_t width = 0;
  char grouping = 0;
  int64_t precision = -1;
  char type = 0;
};

}  // namespace sakia::expression
