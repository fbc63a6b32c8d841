#include "format/read/reader.h"

#include <utility>

#include <arrow/extension/json.h>
#include <arrow/type.h>

#include "format/read/parquet_reader.h"
#include "format/read/text_reader.h"

namespace sakia {

std::unique_ptr<Reader> Reader::Make(Inputs& inputs, ReadOptions options) {
  if (options.format == Format::kParquet) return MakeParquetReader(inputs, std::move(options));
  return MakeTextReader(inputs, std::move(options));
}

std::shared_ptr<arrow::DataType> MarkedType(const Column& column) {
  if (column.kind == ColumnKind::kJson) return arrow::extension::json();
  if (column.kind == ColumnKind::kList) {
    return arrow::list(arrow::field("element", MarkedType(column.children.front())));
  }
  if (column.kind != ColumnKind::kStruct) return column.ArrowType();
  arrow::FieldVector fields;
  fields.reserve(column.children.size());
  for (const Column& member : column.children) {
    fields.push_back(arrow::field(member.name, MarkedType(member)));
  }
  return arrow::struct_(fields);
}

}  // namespace sakia
