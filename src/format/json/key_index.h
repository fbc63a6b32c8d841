// Numbers a set of member names, and finds a parsed key among them by its ready hash.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "format/json/key.h"

namespace sakia {

class KeyIndex {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  size_t size() const { return names_.size(); }

  /// The key's number, counted from 0 in the order of adding, or `kAbsent`.
  [[gnu::always_inline]] uint32_t Find(const JsonKey& key) const {
    for (size_t at = key.hash & mask_;; at = (at + 1) & mask_) {
      const Slot& slot = slots_[at];
      if (slot.number == kAbsent) return kAbsent;
      if (slot.size != key.name.size() || slot.ends != key.ends()) continue;
      if (slot.size <= JsonKey::kEndsBytes || key.name == names_[slot.number]) return slot.number;
    }
  }

  /// The key's number, which is `size()` before the call if the key is new.
  uint32_t Add(const JsonKey& key);

 private:
  struct Slot {
    uint64_t hash = 0;
    uint32_t number = kAbsent;
    uint32_t size = 0;
    JsonKey::Ends ends{};
  };

  void Place(Slot slot);

  std::vector<std::string> names_;
  std::vector<Slot> slots_{1};
  size_t mask_ = 0;
};

}  // namespace sakia
