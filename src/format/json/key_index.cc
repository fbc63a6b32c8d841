#include "format/json/key_index.h"

#include <utility>

namespace sakia {

uint32_t KeyIndex::Add(const JsonKey& key) {
  if (const uint32_t known = Find(key); known != kAbsent) return known;
  const auto number = static_cast<uint32_t>(names_.size());
  names_.emplace_back(key.name);
  if (names_.size() * 4 > slots_.size()) {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 4));
    mask_ = slots_.size() - 1;
    for (const Slot& slot : old) {
      if (slot.number != kAbsent) Place(slot);
    }
  }
  Place({key.hash, number, key.head});
  return number;
}

void KeyIndex::Place(Slot slot) {
  size_t at = slot.hash & mask_;
  while (slots_[at].number != kAbsent) at = (at + 1) & mask_;
  slots_[at] = slot;
}

}  // namespace sakia
