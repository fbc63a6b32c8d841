#include "expression/values/collections.h"

#include <bit>
#include <functional>

#include "expression/values/comparison.h"
#include "expression/values/dates.h"
#include "expression/values/numbers.h"
#include "expression/values/unicode.h"

namespace sakia::expression {
namespace {

size_t StrideOf(Kind kind) { return kind == Kind::kDict ? 2 : 1; }

/// The same for values that are equal. Fails for one that cannot be a key.
uint64_t Hash(Value value) {
  if (value.is(Kind::kStr)) return JsonKey::Of(value.text()).hash;
  if (value.is_number()) return std::hash<double>()(NearestDouble(value));
  if (value.is_temporal()) return std::hash<double>()(static_cast<double>(OrderKey(value)));
  if (!value.is_collection()) return 0;
  if (!value.is(Kind::kTuple)) Fail("a ", value.type_name(), " cannot be a key, nor in a set");
  uint64_t hash = 0;
  for (const Value item : Values(value.items, value.size)) hash = hash * 31 + Hash(item);
  return hash;
}

/// Finds keys among contents that stay in place.
class KeyTable {
 public:
  KeyTable(size_t most_keys, Memory& memory) : memory_(memory) {
    const size_t count = std::bit_ceil(2 * most_keys + 1);
    slots_ = {memory.Allocate<const Value*>(count), count};
    std::ranges::fill(slots_, nullptr);
  }
  KeyTable(Value collection, Memory& memory)
      : KeyTable(Contents(collection, memory), StrideOf(collection.kind), memory) {}

  /// Null if the key is not there; it may then be set.
  const Value*& operator[](Value key) {
    for (size_t at = Hash(key);; ++at) {
      const Value*& slot = slots_[at & (slots_.size() - 1)];
      if (!slot || Equal(*slot, key, memory_)) return slot;
    }
  }

 private:
  KeyTable(Values contents, size_t stride, Memory& memory) : KeyTable(contents.size(), memory) {
    for (size_t i = 0; i < contents.size(); i += stride) (*this)[contents[i]] = &contents[i];
  }

  Memory& memory_;
  std::span<const Value*> slots_;
};

struct Range {
  int64_t start;
  int64_t step;
  int64_t count;
};

Range RangeOf(int64_t length, Value start, Value stop, Value step) {
  const int64_t stride = step.is_something() ? ExpectInt(step) : 1;
  if (stride == 0) Fail("the step of a slice is zero");
  const int64_t least = stride < 0 ? -1 : 0;
  const auto bound = [&](Value given, bool at_end) {
    if (!given.is_something()) return at_end ? least + length : least;
    const int64_t index = ExpectInt(given);
    return std::clamp(index < 0 ? index + length : index, least, least + length);
  };
  const int64_t first = bound(start, stride < 0);
  const int64_t distance = (bound(stop, stride > 0) - first) * (stride < 0 ? -1 : 1);
  return {first, stride, distance > 0 ? (distance - 1) / std::abs(stride) + 1 : 0};
}

Value Substring(std::string_view text, int64_t start, int64_t count) {
  text.remove_prefix(OffsetOf(text, start));
  return Value::Str(text.substr(0, OffsetOf(text, count)));
}

int64_t Position(Value index, int64_t length) {
  const int64_t at = ExpectInt(index);
  if (at >= length || at < -length) Fail("the index is out of range");
  return at < 0 ? at + length : at;
}

}  // namespace

Values Contents(Value collection, Memory& memory) {
  if (collection.form != Form::kJson) return {collection.items, collection.items + collection.size};
  List contents(memory, collection.json->size * StrideOf(collection.kind));
  for (const JsonValue& child : *collection.json) {
    if (collection.is(Kind::kDict)) contents.Add(Value::Str(child.key().name));
    contents.Add(Value::FromJson(child));
  }
  return contents.items();
}

Values Iterate(Value iterable, Memory& memory) {
  if (iterable.is_sequence() || iterable.is(Kind::kSet)) return Contents(iterable, memory);
  List items(memory);
  if (iterable.is(Kind::kDict)) {
    const Values contents = Contents(iterable, memory);
    for (size_t i = 0; i < contents.size(); i += 2) items.Add(contents[i]);
  } else if (iterable.is(Kind::kStr)) {
    for (std::string_view rest = iterable.text(); !rest.empty();) {
      items.Add(Value::Str(TakeFirst(rest)));
    }
  } else {
    FailType("a str or a collection", iterable);
  }
  return items.items();
}

Value Distinct(Kind kind, Values contents, Memory& memory) {
  const size_t stride = StrideOf(kind);
  List kept(memory, contents.size());
  KeyTable table(contents.size(), memory);
  for (size_t i = 0; i < contents.size(); i += stride) {
    const Value*& slot = table[contents[i]];
    if (!slot) {
      slot = kept.items().data() + kept.size();
      kept.AddAll(contents.subspan(i, stride));
    } else if (kind == Kind::kDict) {
      kept.items()[slot - kept.items().data() + 1] = contents[i + 1];
    }
  }
  return kept.Finish(kind);
}

Value CombineSets(Operator op, Value left, Value right, Memory& memory) {
  using enum Operator;
  if (op != kSubtract && op != kBitAnd && op != kBitOr && op != kBitXor) return {};
  List kept(memory);
  const auto keep = [&](Value from, Value other, bool shared) {
    KeyTable table(other, memory);
    for (const Value item : Contents(from, memory)) {
      if ((table[item] != nullptr) == shared) kept.Add(item);
    }
  };
  if (op == kBitOr) {
    kept.AddAll(Contents(left, memory));
  } else {
    keep(left, right, op == kBitAnd);
  }
  if (op == kBitOr || op == kBitXor) keep(right, left, false);
  return kept.Finish(Kind::kSet);
}

bool Includes(Value whole, Value part, Memory& memory) {
  KeyTable table(whole, memory);
  const Values contents = Contents(part, memory);
  for (size_t i = 0; i < contents.size(); i += StrideOf(part.kind)) {
    const Value* found = table[contents[i]];
    if (!found || (part.is(Kind::kDict) && !Equal(found[1], contents[i + 1], memory))) return false;
  }
  return true;
}

Value Lookup(Value dict, Value key, Memory& memory) {
  if (key.is_collection()) Hash(key);
  if (dict.form == Form::kJson) {
    const JsonValue* member = key.is(Kind::kStr) ? dict.json->Find(key.text()) : nullptr;
    return member ? Value::FromJson(*member) : Value{};
  }
  for (int32_t i = 0; i < dict.size; i += 2) {
    if (Equal(dict.items[i], key, memory)) return dict.items[i + 1];
  }
  return {};
}

bool Contains(Value container, Value item, Memory& memory) {
  if (container.is(Kind::kStr)) {
    return container.text().contains(ExpectStr(item));
  }
  if (container.is(Kind::kDict)) return Lookup(container, item, memory).given();
  if (container.is(Kind::kSet) && item.is_collection() && !item.is(Kind::kSet)) Hash(item);
  return std::ranges::any_of(Iterate(container, memory),
                             [&](Value other) { return Equal(other, item, memory); });
}

Value Subscript(Value container, Value index, Memory& memory) {
  if (container.is(Kind::kDict)) {
    const Value found = Lookup(container, index, memory);
    if (!found.given()) Fail("the dict has no such key; .get(key) gives None for an absent one");
    return found;
  }
  if (container.is(Kind::kStr)) {
    return Substring(container.text(), Position(index, CountCharacters(container.text())), 1);
  }
  if (!container.is_sequence()) FailType("a str, list, tuple or dict", container);
  if (container.form != Form::kJson) return container.items[Position(index, container.size)];
  auto child = container.json->begin();
  for (int64_t skipped = Position(index, container.json->size); skipped > 0; --skipped) ++child;
  return Value::FromJson(*child);
}

Value Slice(Value sequence, Value start, Value stop, Value step, Memory& memory) {
  if (sequence.is(Kind::kStr)) {
    const Range range = RangeOf(CountCharacters(sequence.text()), start, stop, step);
    if (range.step == 1) return Substring(sequence.text(), range.start, range.count);
    const Values characters = Iterate(sequence, memory);
    Text text(memory);
    for (int64_t i = 0; i < range.count; ++i) {
      text.Append(characters[range.start + i * range.step].text());
    }
    return text.Finish();
  }
  if (!sequence.is_sequence()) FailType("a str, list or tuple", sequence);
  const Values items = Contents(sequence, memory);
  const Range range = RangeOf(std::ssize(items), start, stop, step);
  List picked(memory, range.count);
  for (int64_t i = 0; i < range.count; ++i) picked.Add(items[range.start + i * range.step]);
  return picked.Finish(sequence.kind);
}

}  // namespace sakia::expression
