// The type of a column, down to its leaves. A record's layout is a column of kind `kStruct`.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "format/json/key_index.h"
#include "format/temporal.h"

namespace sakia {

inline constexpr size_t kMaxColumns = 10'000;
/// What lies deeper is kept as JSON, since readers of Arrow and Parquet limit their nesting.
inline constexpr int kMaxColumnDepth = 32;

enum class ColumnKind : uint8_t {
  kBoolean,
  kInteger,
  kDouble,
  kDecimal,
  kText,  ///< A string as it is, and any other value as compact JSON.
  kJson,  ///< Every value as compact JSON.
  kTemporal,
  kStruct,
  kList,
};

/// A time that is the same for a whole batch, and so is filled in after its rows are encoded.
enum class Stamp : uint8_t { kNone, kBatchStart, kBatchWrite };

struct Stamps {
  Instant of(Stamp stamp) const { return stamp == Stamp::kBatchStart ? batch_start : batch_write; }

  Instant batch_start{};
  Instant batch_write{};
};

struct Column {
  /// Adds a member to a struct, or replaces the one of that name in its place.
  void SetMember(Column member);

  std::shared_ptr<arrow::DataType> ArrowType() const;

  std::string name{};
  ColumnKind kind = ColumnKind::kText;
  int scale = 0;  ///< Of a decimal.
  /// Set for `kTemporal`, and for a `kText` that holds dates among other values.
  std::optional<TemporalKind> temporal{};
  Stamp stamp = Stamp::kNone;
  /// The type comes from one earlier value: others are cast where that is exact, else null.
  bool guessed = false;
  /// A struct's members, or a list's one item.
  std::vector<Column> children{};
  KeyIndex member_index{};
};

}  // namespace sakia
