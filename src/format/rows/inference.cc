#include "format/rows/inference.h"

#include <algorithm>
#include <limits>

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "format/decimal.h"
#include "format/json/parser.h"
#include "format/json/spelling.h"
#include "format/rows/arrow_builder.h"
#include "format/rows/typed_rows.h"

namespace sakia {
namespace {

/// Calls `visit` with each object of the last column, and with `{}` for a null.
template <typename Visit>
arrow::Status ForEachObject(const arrow::RecordBatch& batch, Visit visit) {
  const arrow::StringArray objects(batch.column_data().back());
  JsonParser parser;
  for (const std::optional<std::string_view> text : objects) {
    ARROW_ASSIGN_OR_RAISE(const JsonValue* object, parser.Parse(text.value_or("{}")));
    ARROW_RETURN_NOT_OK(visit(*object));
  }
  return arrow::Status::OK();
}

arrow::Result<std::shared_ptr<arrow::RecordBatch>> Expand(const arrow::RecordBatch& batch,
                                                          const Column& layout) {
  const auto encoder = RowEncoder::Make(layout, {.form = RowForm::kArrow});
  ByteBuffer rows;
  RowNotes notes;
  ARROW_RETURN_NOT_OK(ForEachObject(batch, [&](const JsonValue& object) {
    if (encoder->Encode(object, rows, notes)) return arrow::Status::OK();
    return arrow::Status::Invalid("field '", JsonPath(object, *notes.fault.value), "' is ",
                                  Excerpt(*notes.fault.value), ": ", notes.fault.reason);
  }));
  ArrowBuilder builder(layout, batch.num_rows(), rows.size());
  std::string_view unread = rows.view();
  builder.Append(unread);
  const std::shared_ptr<arrow::RecordBatch> added = builder.Finish({});

  arrow::FieldVector fields = batch.schema()->fields();
  arrow::ArrayDataVector columns = batch.column_data();
  fields.pop_back();
  columns.pop_back();
  std::ranges::copy(added->schema()->fields(), std::back_inserter(fields));
  std::ranges::copy(added->column_data(), std::back_inserter(columns));
  return arrow::RecordBatch::Make(arrow::schema(fields), batch.num_rows(), columns);
}

}  // namespace

void TypeInference::Observe(const JsonValue& value) {
  if (value.is(JsonKind::kNull) || only_json_holds_all_) return;
  const bool is_number = value.is_finite_number() || value.is(JsonKind::kNonFinite);
  const JsonKind kind = is_number ? JsonKind::kReal : value.kind;
  only_json_holds_all_ = value.lone_surrogate || (kind_ != JsonKind::kNull && kind_ != kind) ||
                         (value.span > 1 && depth_ >= kMaxColumnDepth);
  if (only_json_holds_all_) return;
  kind_ = kind;
  if (is_number) ObserveNumber(value);
  if (kind == JsonKind::kObject) ObserveMembers(value);
  if (kind == JsonKind::kArray) {
    if (children_.empty()) children_.emplace_back("", depth_ + 1);
    for (const JsonValue& item : value) children_.front().Observe(item);
  }
}

void TypeInference::Merge(const TypeInference& later) {
  if (later.saw_only_nulls() || only_json_holds_all_) return;
  only_json_holds_all_ =
      later.only_json_holds_all_ || (kind_ != JsonKind::kNull && kind_ != later.kind_);
  if (only_json_holds_all_) return;
  kind_ = later.kind_;
  all_int64_ &= later.all_int64_;
  all_double_ &= later.all_double_;
  all_finite_ &= later.all_finite_;
  integer_digits_ = std::max(integer_digits_, later.integer_digits_);
  fraction_digits_ = std::max(fraction_digits_, later.fraction_digits_);
  // A list's one item is a member with no name.
  for (const TypeInference& child : later.children_) {
    const uint32_t number = member_index_.Add(JsonKey::Of(child.name_));
    if (number == children_.size()) children_.emplace_back(child.name_, depth_ + 1);
    children_[number].Merge(child);
  }
  if (children_.size() > kMaxColumns) only_json_holds_all_ = true;
}

void TypeInference::ObserveNumber(const JsonValue& number) {
  if (number.is(JsonKind::kNonFinite)) {
    all_int64_ = all_finite_ = false;
    return;
  }
  const Decimal exact(number.raw());
  // Most numbers have so few digits that both types hold them.
  const bool is_short = std::max<int64_t>(exact.integer_digits(), 0) + exact.fraction_digits() <=
                        std::numeric_limits<double>::digits10;
  all_int64_ = all_int64_ && number.is(JsonKind::kInteger) && (is_short || exact.ToInt64());
  all_double_ = all_double_ && (is_short || SurvivesAsDouble(number.raw()));
  integer_digits_ = std::max(integer_digits_, exact.integer_digits());
  fraction_digits_ = std::max(fraction_digits_, exact.fraction_digits());
}

void TypeInference::ObserveMembers(const JsonValue& object) {
  for (const JsonValue& member : object) {
    const uint32_t number = member_index_.Add(member.key());
    if (number == children_.size())
      children_.emplace_back(std::string(member.key().name), depth_ + 1);
    children_[number].Observe(member);
  }
  if (children_.size() > kMaxColumns) only_json_holds_all_ = true;
}

Column TypeInference::NumberColumn() const {
  if (all_int64_) return {.name = name_, .kind = ColumnKind::kInteger};
  if (all_double_) return {.name = name_, .kind = ColumnKind::kDouble};
  if (all_finite_ && integer_digits_ + fraction_digits_ <= Decimal::kMaxDigits) {
    return {
        .name = name_, .kind = ColumnKind::kDecimal, .scale = static_cast<int>(fraction_digits_)};
  }
  return {.name = name_, .kind = ColumnKind::kJson};
}

Column TypeInference::ToColumn() const {
  Column column{.name = name_};
  if (only_json_holds_all_ || (kind_ == JsonKind::kObject && children_.empty())) {
    column.kind = ColumnKind::kJson;
  } else if (kind_ == JsonKind::kBoolean) {
    column.kind = ColumnKind::kBoolean;
  } else if (kind_ == JsonKind::kReal) {
    column = NumberColumn();
  } else if (kind_ == JsonKind::kArray) {
    column.kind = ColumnKind::kList;
    column.children.push_back(children_.front().ToColumn());
  } else if (kind_ == JsonKind::kObject) {
    column.kind = ColumnKind::kStruct;
    for (const TypeInference& member : children_) column.SetMember(member.ToColumn());
  }
  return column;
}

arrow::Result<arrow::RecordBatchVector> ExpandLastColumn(const arrow::RecordBatchVector& batches) {
  TypeInference inference;
  bool any_member = false;
  for (const auto& batch : batches) {
    ARROW_RETURN_NOT_OK(ForEachObject(*batch, [&](const JsonValue& object) {
      inference.Observe(object);
      any_member |= object.size > 0;
      return arrow::Status::OK();
    }));
  }
  const Column layout = any_member ? inference.ToColumn() : Column{.kind = ColumnKind::kStruct};
  if (layout.kind != ColumnKind::kStruct) {
    return arrow::Status::Invalid("over ", kMaxColumns, " undeclared properties");
  }
  arrow::RecordBatchVector expanded;
  for (const auto& batch : batches) {
    ARROW_ASSIGN_OR_RAISE(expanded.emplace_back(), Expand(*batch, layout));
  }
  return expanded;
}

}  // namespace sakia
