#include "format/json/value.h"

#include <bit>
#include <format>

#include "format/json/number.h"

namespace sakia {
namespace {

bool ChildrenEqual(const JsonValue& left, const JsonValue& right) {
  if (left.size != right.size) return false;
  auto beside = right.begin();
  for (const JsonValue& child : left) {
    const JsonValue* other = &*beside;
    if (left.is(JsonKind::kObject) && other->key() != child.key()) other = right.Find(child.key());
    if (!other || !JsonEquals(child, *other)) return false;
    ++beside;
  }
  return true;
}

}  // namespace

JsonValue JsonValue::Scalar(JsonKind kind, std::string_view raw) {
  JsonValue value{};
  value.kind = kind;
  value.raw_data = raw.data();
  value.raw_size = static_cast<uint32_t>(raw.size());
  value.span = 1;
  if (kind == JsonKind::kString) {
    value.text_data = raw.data() + 1;
    value.size = value.raw_size - 2;
  }
  return value;
}

bool JsonEquals(const JsonValue& left, const JsonValue& right) {
  if (left.is_finite_number() && right.is_finite_number()) {
    return CompareNumbers(left, right) == 0;
  }
  if (left.kind != right.kind) return false;
  if (left.is(JsonKind::kArray) || left.is(JsonKind::kObject)) return ChildrenEqual(left, right);
  if (left.is(JsonKind::kString) && !left.lone_surrogate && !right.lone_surrogate) {
    return left.text() == right.text();
  }
  return left.raw() == right.raw();
}

uint64_t JsonHash(const JsonValue& value) {
  constexpr uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;
  if (value.is_finite_number()) return JsonKey::Of(Decimal(value.raw()).Canonical()).hash;
  if (value.is(JsonKind::kString)) return JsonKey::Of(value.text()).hash;
  auto hash = static_cast<uint64_t>(value.kind) + static_cast<uint64_t>(value.is_true());
  for (const JsonValue& child : value) {
    if (value.is(JsonKind::kObject)) {
      hash += std::rotl((JsonHash(child) ^ child.key_hash) * kOddMultiplier, 29);
    } else {
      hash = std::rotl((hash ^ JsonHash(child)) * kOddMultiplier, 29);
    }
  }
  return hash;
}

std::string JsonPath(const JsonValue& root, const JsonValue& value) {
  std::string path;
  for (const JsonValue* parent = &root; parent != &value;) {
    size_t index = 0;
    const JsonValue* child = parent + 1;
    for (; child + child->span <= &value; child += child->span) ++index;
    if (parent->is(JsonKind::kArray)) {
      path += std::format("[{}]", index);
    } else {
      if (parent != &root) path += '.';
      path += child->key().name;
    }
    parent = child;
  }
  return path;
}

}  // namespace sakia
