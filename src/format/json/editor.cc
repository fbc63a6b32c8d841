#include "format/json/editor.h"

#include "format/json/spelling.h"

namespace sakia {

MemberName::MemberName(std::string_view name)
    : name_(name), quoted_(QuoteJson(name)), key_(JsonKey::Of(name)) {}

void JsonEditor::Start(const JsonValue& object) {
  values_.assign(&object, &object + object.span);
  values_.front().edited = true;
}

void JsonEditor::StartEmpty(const JsonValue& object) {
  values_.assign(1, object);
  values_.front().edited = true;
  values_.front().size = 0;
  values_.front().span = 1;
  after_kept_ = &object + 1;
}

void JsonEditor::Set(const MemberLabel& name, const JsonValue& value) {
  Label(Insert(Erase(name.key), value), name);
}

JsonEditor::Place JsonEditor::Erase(const JsonKey& name) {
  const JsonValue* old = object().Find(name);
  if (!old) return values_.end();
  --values_.front().size;
  values_.front().span -= old->span;
  const auto start = values_.begin() + (old - values_.data());
  const auto next = values_.erase(start, start + old->span);
  if (next != values_.end()) next->edited = true;
  return next;
}

void JsonEditor::Label(JsonValue& member, const MemberLabel& name) {
  member.set_key(name.key);
  member.raw_key_data = name.quoted.data();
  member.raw_key_size = static_cast<uint32_t>(name.quoted.size());
  member.edited = true;
}

}  // namespace sakia
