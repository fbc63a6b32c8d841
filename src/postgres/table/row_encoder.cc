#include "postgres/table/row_encoder.h"

#include <format>

#include <arrow/record_batch.h>

#include "format/values/spelling.h"
#include "postgres/client/sql.h"
#include "sakia/error.h"

namespace sakia::postgres {
namespace {

/// The type in which to send values that the server will cast; none if no cast could keep them.
std::optional<ColumnType> TypeForCast(const Source& source, const ColumnType& type) {
  if (source.kind() == Kind::kString) return ColumnType{};
  if (type.family == Family::kOther) {
    // A list's text is how `vector` and its kin are spelled. No type is spelled as a JSON object.
    if (IsOneOf(source.kind(), {Kind::kStruct, Kind::kMap})) return std::nullopt;
    return ColumnType{};
  }
  if (type.family != Family::kArray || source.kind() != Kind::kList) return std::nullopt;
  const Source* leaf = &source;
  while (leaf->kind() == Kind::kList) leaf = &leaf->children().front();
  if (!TypeForCast(*leaf, *type.element)) return std::nullopt;
  constexpr uint32_t kTextOid = 25;
  return ColumnType{Family::kArray, -1, "text[]", std::make_shared<ColumnType>(), kTextOid};
}

arrow::Result<Field> MakeField(InputColumn& input, const TableColumn& column) {
  Field field{&input, column, false, {}};
  // Even nulls need the cast where we have no encoder, since the type may have no binary form.
  std::optional<Encoder> encoder;
  if (column.type.family != Family::kOther) encoder = Encoder::Make(input.source, column.type);
  if (!encoder) {
    field.needs_cast = true;
    const std::optional<ColumnType> text = TypeForCast(input.source, column.type);
    if (text) encoder = Encoder::Make(input.source, *text);
  }
  if (!encoder) {
    return arrow::Status::Invalid("column ", Quote(column.name), " is ", column.declared_type,
                                  ", which cannot take values of type ", input.arrow_type,
                                  "; cast them in the query");
  }
  field.encoder = *std::move(encoder);
  return field;
}

[[gnu::cold]] arrow::Status Refuse(const Field& field, int64_t row, Misfit misfit) {
  const Source& source = field.input->source;
  return Error(ErrorKind::kInvalidRecord, field.Describe(), " cannot take ",
               Excerpt(source, source.Locate(row)), ": ", misfit);
}

}  // namespace

std::string Field::Describe() const {
  return std::format("column {} ({}, from {})", Quote(column.name), column.declared_type,
                     input->arrow_type);
}

arrow::Result<RowEncoder> RowEncoder::Make(Input& input, const Table& table) {
  RowEncoder rows;
  for (size_t i = 0; i < input.columns.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(Field field, MakeField(input.columns[i], table.columns[i]));
    rows.fields_.push_back(std::move(field));
  }
  return rows;
}

void RowEncoder::Bind(const arrow::RecordBatch& batch) {
  rows_ = batch.num_rows();
  for (Field& field : fields_) field.input->source.Bind(*batch.column_data()[field.input->field]);
}

arrow::Status RowEncoder::Append(int64_t& row, size_t max_bytes, ByteBuffer& out) {
  const auto count = static_cast<int16_t>(fields_.size());
  for (; row < rows_ && out.size() < max_bytes; ++row) {
    AppendBigEndian(count, out);
    for (Field& field : fields_) {
      // A null equals no other key, so each run would add its row again.
      if (field.input->is_key && field.input->source.Locate(row) == Source::kNull) {
        return Refuse(field, row, "it is a key of the upsert");
      }
      if (const Misfit misfit = field.encoder.AppendField(row, out)) {
        return Refuse(field, row, misfit);
      }
    }
  }
  return arrow::Status::OK();
}

}  // namespace sakia::postgres
