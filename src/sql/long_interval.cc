#include "sql/long_interval.h"

#include <cstdint>
#include <limits>

#include <arrow/type.h>

#include "sakia/error.h"
#include "sql/duck.h"

namespace sakia::sql {
namespace {

constexpr int64_t kMaxMicros = std::numeric_limits<int64_t>::max() / 1000;

bool HasLongInterval(duckdb_vector vector, idx_t size, const arrow::DataType& type) {
  switch (type.id()) {
    case arrow::Type::INTERVAL_MONTH_DAY_NANO: {
      const auto* values = static_cast<const duckdb_interval*>(duckdb_vector_get_data(vector));
      uint64_t* validity = duckdb_vector_get_validity(vector);
      for (idx_t row = 0; row < size; ++row) {
        if (!duckdb_validity_row_is_valid(validity, row)) continue;
        if (values[row].micros > kMaxMicros || values[row].micros < -kMaxMicros) return true;
      }
      return false;
    }
    case arrow::Type::LIST:
    case arrow::Type::MAP:
      return HasLongInterval(duckdb_list_vector_get_child(vector),
                             duckdb_list_vector_get_size(vector), *type.field(0)->type());
    case arrow::Type::FIXED_SIZE_LIST:
      return HasLongInterval(duckdb_array_vector_get_child(vector),
                             size * static_cast<const arrow::FixedSizeListType&>(type).list_size(),
                             *type.field(0)->type());
    case arrow::Type::STRUCT:
      for (int i = 0; i < type.num_fields(); ++i) {
        duckdb_vector member = duckdb_struct_vector_get_child(vector, i);
        if (HasLongInterval(member, size, *type.field(i)->type())) return true;
      }
      return false;
    default:
      return false;
  }
}

}  // namespace

arrow::Status CheckNoLongInterval(duckdb_data_chunk chunk, const arrow::Schema& schema) {
  const idx_t rows = duckdb_data_chunk_get_size(chunk);
  for (int i = 0; i < schema.num_fields(); ++i) {
    const arrow::Field& field = *schema.field(i);
    if (!HasLongInterval(duckdb_data_chunk_get_vector(chunk, i), rows, *field.type())) continue;
    return Error(ErrorKind::kInvalidRecord, "column \"", field.name(),
                 "\" has an interval whose hours make more than 292 years; "
                 "cast it to VARCHAR in the query");
  }
  return arrow::Status::OK();
}

}  // namespace sakia::sql
