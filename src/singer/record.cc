#include "sakia/record.h"

#include "format/json/document.h"
#include "format/json/number.h"
#include "format/json/spelling.h"
#include "format/temporal.h"

namespace sakia {

arrow::Result<Value> Value::Parse(std::string_view json) {
  ARROW_ASSIGN_OR_RAISE(JsonDocument parsed, ParseJsonDocument(json));
  return Value(std::move(parsed));
}

bool Value::is_null() const { return !value_ || value_->is(JsonKind::kNull); }

Value Value::operator[](std::string_view name) const {
  return value_ ? Value(JsonDocument(value_, value_->Find(name))) : Value();
}

std::vector<Value> Value::children() const {
  std::vector<Value> parts;
  if (!value_) return parts;
  for (const JsonValue& child : *value_) parts.emplace_back(JsonDocument(value_, &child));
  return parts;
}

std::string_view Value::name() const { return value_->key().name; }

std::string Value::Json() const { return value_ ? CompactJson(*value_) : "null"; }

std::string Value::Text() const {
  if (is_null()) return {};
  if (value_->is(JsonKind::kString)) return std::string(value_->text());
  return value_->is_finite_number() ? std::string(value_->raw()) : Json();
}

std::optional<bool> Value::Boolean() const {
  if (!value_ || !value_->is(JsonKind::kBoolean)) return std::nullopt;
  return value_->is_true();
}

std::optional<int64_t> Value::Integer() const {
  return value_ && value_->is_finite_number() ? ToInt64(*value_) : std::nullopt;
}

std::optional<double> Value::Number() const {
  if (!value_ || !(value_->is_finite_number() || value_->is(JsonKind::kNonFinite))) {
    return std::nullopt;
  }
  return ToDouble(*value_).value;
}

std::optional<Time> Value::DateTime() const {
  if (!value_ || !value_->is(JsonKind::kString)) return std::nullopt;
  const std::optional<Temporal> read = Temporal::Parse(value_->text(), TemporalKind::kDateTime);
  if (!read) return std::nullopt;
  return Time(std::chrono::microseconds(read->MicrosSinceEpoch()));
}

}  // namespace sakia
