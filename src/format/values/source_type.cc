// What each Arrow type means: the part of `Source` that runs once.

#include <arrow/extension_type.h>
#include <arrow/type_traits.h>
#include <arrow/util/key_value_metadata.h>

#include "format/json/spelling.h"
#include "format/values/source.h"

namespace sakia::values {
namespace {

using arrow::Type;

std::optional<Kind> KindOfLayout(Type::type id) {
  if (id == Type::UINT64 || arrow::is_decimal(id)) return Kind::kDecimal;
  if (arrow::is_integer(id)) return Kind::kInteger;
  if (arrow::is_floating(id)) return id == Type::DOUBLE ? Kind::kDouble : Kind::kFloat;
  if (arrow::is_string(id) || id == Type::STRING_VIEW) return Kind::kString;
  if (arrow::is_binary(id) || id == Type::BINARY_VIEW || id == Type::FIXED_SIZE_BINARY) {
    return Kind::kBinary;
  }
  if (arrow::is_date(id)) return Kind::kDate;
  if (arrow::is_time(id)) return Kind::kTime;
  if (arrow::is_interval(id) || id == Type::DURATION) return Kind::kInterval;
  if (arrow::is_list(id) || arrow::is_list_view(id)) return Kind::kList;
  switch (id) {
    case Type::NA:
      return Kind::kNull;
    case Type::BOOL:
      return Kind::kBoolean;
    case Type::TIMESTAMP:
      return Kind::kTimestamp;
    case Type::MAP:
      return Kind::kMap;
    case Type::STRUCT:
      return Kind::kStruct;
    default:
      return std::nullopt;
  }
}

arrow::Status Unsupported(std::string_view type) {
  return arrow::Status::Invalid("values of type ", type,
                                " cannot be loaded; cast them to VARCHAR in the query");
}

}  // namespace

arrow::Result<Source> Source::Make(const arrow::Field& field) {
  Source source;
  source.name_ = field.name();
  source.quoted_name_ = QuoteJson(field.name());
  std::string extension;
  std::string metadata;
  if (field.HasMetadata()) {
    extension = field.metadata()->Get("ARROW:extension:name").ValueOr("");
    metadata = field.metadata()->Get("ARROW:extension:metadata").ValueOr("");
  }
  source.storage_ = field.type();
  while (true) {
    const arrow::DataType* type = source.storage_.get();
    if (const auto* wrapper = dynamic_cast<const arrow::ExtensionType*>(type)) {
      extension = wrapper->extension_name();
      metadata = wrapper->Serialize();
      source.storage_ = wrapper->storage_type();
    } else if (const auto* coded = dynamic_cast<const arrow::DictionaryType*>(type)) {
      if (source.index_layout_ != Type::NA) return Unsupported(field.type()->ToString());
      source.index_layout_ = coded->index_type()->id();
      source.storage_ = coded->value_type();
    } else {
      break;
    }
  }
  ARROW_RETURN_NOT_OK(source.ReadStorage());
  ARROW_RETURN_NOT_OK(source.ReadExtension(extension, metadata));
  for (const auto& child_field : source.storage_->fields()) {
    ARROW_ASSIGN_OR_RAISE(Source child, Make(*child_field));
    source.children_.push_back(std::move(child));
  }
  return source;
}

arrow::Status Source::ReadStorage() {
  const arrow::DataType* type = storage_.get();
  layout_ = type->id();
  const std::optional<Kind> kind = KindOfLayout(layout_);
  if (!kind) return Unsupported(type->ToString());
  kind_ = *kind;
  width_ = type->byte_width();
  is_unsigned_ = layout_ == Type::UINT64;
  if (const auto* decimal = dynamic_cast<const arrow::DecimalType*>(type)) {
    scale_ = decimal->scale();
  } else if (const auto* list = dynamic_cast<const arrow::FixedSizeListType*>(type)) {
    width_ = list->list_size();
  } else if (const auto* timestamp = dynamic_cast<const arrow::TimestampType*>(type)) {
    has_zone_ = !timestamp->timezone().empty();
    SetUnit(timestamp->unit());
  } else if (const auto* time = dynamic_cast<const arrow::TimeType*>(type)) {
    SetUnit(time->unit());
  } else if (const auto* duration = dynamic_cast<const arrow::DurationType*>(type)) {
    SetUnit(duration->unit());
  } else if (layout_ == Type::DATE32) {
    micros_per_count_ = kMicrosPerDay;
  } else if (layout_ == Type::DATE64 || layout_ == Type::INTERVAL_DAY_TIME) {
    SetUnit(arrow::TimeUnit::MILLI);
  } else if (layout_ == Type::INTERVAL_MONTH_DAY_NANO) {
    SetUnit(arrow::TimeUnit::NANO);
  }
  return arrow::Status::OK();
}

arrow::Status Source::ReadExtension(std::string_view name, std::string_view metadata) {
  const bool sixteen_bytes = kind_ == Kind::kBinary && width_ == 16;
  if (name == "arrow.json" && kind_ == Kind::kString) kind_ = Kind::kJson;
  if (name == "arrow.uuid" && sixteen_bytes) kind_ = Kind::kUuid;
  if (name == "arrow.bool8" && layout_ == Type::INT8) kind_ = Kind::kBoolean;
  if (name != "arrow.opaque" || kind_ == Kind::kNull) return arrow::Status::OK();

  // DuckDB's own types. The metadata is `{"type_name":"hugeint","vendor_name":"DuckDB"}`.
  const auto names = [&](std::string_view quoted) { return metadata.contains(quoted); };
  is_unsigned_ = names(R"("uhugeint")");
  if (sixteen_bytes && (is_unsigned_ || names(R"("hugeint")"))) {
    kind_ = Kind::kDecimal;
  } else if (width_ == 8 && names(R"("time_tz")")) {
    kind_ = Kind::kTimeWithZone;
  } else {
    return Unsupported(metadata);
  }
  return arrow::Status::OK();
}

void Source::SetUnit(arrow::TimeUnit::type unit) {
  constexpr std::array<int64_t, 4> kMicrosPerUnit = {kMicrosPerSecond, 1000, 1, 0};
  micros_per_count_ = kMicrosPerUnit.at(unit);
}

}  // namespace sakia::values
