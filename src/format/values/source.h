// Reads the values of an Arrow column, whichever of Arrow's layouts holds them.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/array/data.h>
#include <arrow/result.h>
#include <arrow/type.h>
#include <arrow/util/bit_util.h>

#include "format/decimal.h"

namespace sakia::values {

/// What the values mean.
enum class Kind : uint8_t {
  kNull,
  kBoolean,
  kInteger,  ///< Fits 64 signed bits.
  kDecimal,  ///< Wider integers too.
  kFloat,
  kDouble,
  kString,
  kJson,
  kBinary,
  kUuid,
  kDate,
  kTime,
  kTimeWithZone,
  kTimestamp,
  kInterval,
  kList,
  kMap,
  kStruct,
};

inline constexpr int64_t kMicrosPerSecond = 1'000'000;
inline constexpr int64_t kMicrosPerDay = 86'400 * kMicrosPerSecond;

/// A time since 1970 or since midnight, or a length of time.
struct Ticks {
  Int128 micros = 0;
  int nanos = 0;  ///< From 0 to 999, on top.

  /// To the nearest, and a tie to the even one, as PostgreSQL reads a longer fraction.
  Int128 RoundedMicros() const {
    return micros + static_cast<int>(nanos > 500 || (nanos == 500 && (micros & 1) != 0));
  }
};

struct Interval {
  int32_t months = 0;
  int32_t days = 0;
  Ticks time;
};

/// Rows of a child.
struct Range {
  int64_t begin = 0;
  int64_t end = 0;
};

/// Made once from a field, and bound to each batch in turn. A row is first located; the other
/// calls take that place, and each is for the kinds that it names.
class Source {
 public:
  static constexpr int64_t kNull = -1;

  /// Fails for a union, a run-end encoding, or an opaque type whose meaning we do not know.
  static arrow::Result<Source> Make(const arrow::Field& field);

  /// Borrows `data` until the next call.
  void Bind(const arrow::ArrayData& data);

  const std::string& name() const { return name_; }
  const std::string& quoted_name() const { return quoted_name_; }  ///< As a JSON string.
  Kind kind() const { return kind_; }
  /// Beneath any dictionary and extension.
  const arrow::DataType& storage() const { return *storage_; }
  /// A list's element; a map's entry, which is a struct of key and value; a struct's fields.
  const std::vector<Source>& children() const { return children_; }
  bool has_zone() const { return has_zone_; }

  /// Where the value of `row` is, or `kNull`.
  int64_t Locate(int64_t row) const {
    if (indices_) [[unlikely]] {
      row = LookUp(row);
      if (row == kNull) return kNull;
    }
    const int64_t at = row + offset_;
    const bool valid = validity_ ? arrow::bit_util::GetBit(validity_, at) : kind_ != Kind::kNull;
    return valid ? at : kNull;
  }

  bool BooleanAt(int64_t at) const {
    return layout_ == arrow::Type::BOOL ? arrow::bit_util::GetBit(values_, at) : values_[at] != 0;
  }
  int64_t IntegerAt(int64_t at) const {
    return layout_ == arrow::Type::INT64 ? Load<int64_t>(at) : ReadInteger(layout_, values_, at);
  }
  /// For `kFloat` and `kDouble`.
  double RealAt(int64_t at) const {
    return layout_ == arrow::Type::DOUBLE ? Load<double>(at) : NarrowRealAt(at);
  }
  /// For `kString`, `kJson`, `kBinary` and `kUuid`; and `kDecimal`, as a little-endian integer.
  std::string_view BytesAt(int64_t at) const;
  /// A `kDecimal` is its integer times 10^-`scale`.
  int scale() const { return scale_; }
  bool is_unsigned() const { return is_unsigned_; }
  /// For `kDate`, `kTime` and `kTimestamp`.
  Ticks TicksAt(int64_t at) const;
  /// For `kDate` and `kTimestamp`: 1 or -1 for DuckDB's infinities, else 0.
  int InfinityAt(int64_t at) const;
  Interval IntervalAt(int64_t at) const;
  /// For `kList` and `kMap`. A struct's fields have their values in row `at`.
  Range RangeAt(int64_t at) const;

  template <typename T>
  T Load(int64_t at) const {
    return LoadFrom<T>(values_, at);
  }

 private:
  template <typename T>
  static T LoadFrom(const uint8_t* values, int64_t at) {
    T value;
    std::memcpy(&value, values + at * sizeof(T), sizeof(T));
    return value;
  }
  static int64_t ReadInteger(arrow::Type::type layout, const uint8_t* values, int64_t at);

  arrow::Status ReadStorage();
  arrow::Status ReadExtension(std::string_view name, std::string_view metadata);
  void SetUnit(arrow::TimeUnit::type unit);
  int64_t LookUp(int64_t row) const;
  double NarrowRealAt(int64_t at) const;
  int64_t CountAt(int64_t at) const { return width_ == 8 ? Load<int64_t>(at) : Load<int32_t>(at); }
  Ticks ToTicks(int64_t count) const;

  std::string name_;
  std::string quoted_name_;
  Kind kind_ = Kind::kNull;
  std::shared_ptr<arrow::DataType> storage_;
  arrow::Type::type layout_ = arrow::Type::NA;
  arrow::Type::type index_layout_ = arrow::Type::NA;
  std::vector<Source> children_;
  int width_ = 0;  ///< In bytes; of a fixed-size list, in elements.
  int scale_ = 0;
  int64_t micros_per_count_ = 1;  ///< Zero for nanoseconds.
  bool is_unsigned_ = false;
  bool has_zone_ = false;

  const arrow::ArrayData* indices_ = nullptr;
  const arrow::ArrayData* data_ = nullptr;
  const uint8_t* validity_ = nullptr;
  const uint8_t* values_ = nullptr;
  const uint8_t* extra_ = nullptr;  ///< The bytes of strings, or the sizes of list views.
  int64_t offset_ = 0;
};

}  // namespace sakia::values
