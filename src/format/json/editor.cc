#include "format/json/editor.h"

#include "format/json/spelling.h"

namespace sakia {

MemberName::MemberName(std::string_view name)
    : name_(name), quoted_(QuoteJson(name)), hash_(JsonKey::Of(name).hash) {}

void JsonEditor::Start(const JsonValue& object) {
  values_.assign(&object, &object + object.span);
  values_.front().edited = true;
}

void JsonEditor::Set(const MemberName& name, const JsonValue& value) {
  auto place = values_.end();
  if (const JsonValue* old = object().Find(name.key())) {
    place = values_.begin() + (old - values_.data());
    place = values_.erase(place, place + old->span);
  } else {
    ++values_.front().size;
  }
  JsonValue& member = *values_.insert(place, &value, &value + value.span);
  member.key_hash = name.key().hash;
  member.key_data = name.key().name.data();
  member.key_size = static_cast<uint32_t>(name.key().name.size());
  member.raw_key_data = name.quoted().data();
  member.raw_key_size = static_cast<uint32_t>(name.quoted().size());
  member.edited = true;
  values_.front().span = static_cast<uint32_t>(values_.size());
}

}  // namespace sakia
