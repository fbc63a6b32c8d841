// A PostgreSQL type, as far as encoding a value for it goes.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace sakia::postgres {

/// Types that share a binary form.
enum class Family : uint8_t {
  kBoolean,
  kSmallint,
  kInteger,
  kBigint,
  kReal,
  kDouble,
  kNumeric,
  kText,
  kBytea,
  kUuid,
  kJson,
  kJsonb,
  kDate,
  kTime,
  kTimestamp,
  kInterval,
  kArray,
  kOther,  ///< We have no encoder.
};

/// A domain is described by the type beneath it.
struct ColumnType {
  Family family = Family::kText;
  /// The length of a `varchar`, or the precision and scale of a `numeric`, as the catalog packs
  /// them; -1 for none.
  int32_t modifier = -1;
  /// As SQL spells it, without the modifier.
  std::string name = "text";
  /// For an array. The OID is that of the element as declared, even if it is a domain.
  std::shared_ptr<const ColumnType> element{};
  uint32_t element_oid = 0;
};

/// What the catalog adds to every length and precision.
inline constexpr int32_t kModifierOffset = 4;

}  // namespace sakia::postgres
