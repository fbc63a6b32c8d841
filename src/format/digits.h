// The fields of dates and times, written where there is known to be room.
#pragma once

namespace sakia {

/// `value` is 0 to 99. Returns the end, here and below.
inline char* PutTwoDigits(char* out, unsigned value) {
  out[0] = static_cast<char>('0' + value / 10);
  out[1] = static_cast<char>('0' + value % 10);
  return out + 2;
}

inline char* PutField(char* out, char lead, unsigned value) {
  *out = lead;
  return PutTwoDigits(out + 1, value);
}

}  // namespace sakia
