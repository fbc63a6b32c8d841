#include "format/rows/column.h"

#include <utility>

#include <arrow/type.h>

#include "format/decimal.h"

namespace sakia {

void Column::SetMember(Column member) {
  const uint32_t number = member_index.Add(JsonKey::Of(member.name));
  if (number == children.size()) children.emplace_back();
  children[number] = std::move(member);
}

std::shared_ptr<arrow::DataType> Column::ArrowType() const {
  switch (kind) {
    case ColumnKind::kBoolean:
      return arrow::boolean();
    case ColumnKind::kInteger:
      return arrow::int64();
    case ColumnKind::kDouble:
      return arrow::float64();
    case ColumnKind::kDecimal:
      return arrow::decimal128(Decimal::kMaxDigits, scale);
    case ColumnKind::kTemporal:
      if (temporal == TemporalKind::kDate) return arrow::date32();
      if (temporal == TemporalKind::kTime) return arrow::time64(arrow::TimeUnit::MICRO);
      return arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
    case ColumnKind::kStruct: {
      arrow::FieldVector fields;
      fields.reserve(children.size());
      for (const Column& member : children) {
        fields.push_back(arrow::field(member.name, member.ArrowType()));
      }
      return arrow::struct_(fields);
    }
    case ColumnKind::kList:
      return arrow::list(arrow::field("element", children.front().ArrowType()));
    default:
      return arrow::utf8();
  }
}

}  // namespace sakia
