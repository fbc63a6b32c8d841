// Numbers a set of member names, and finds a parsed key among them by its ready hash.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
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
      if (slot.head == key.head && (key.head.is_whole() || HasName(slot, key.name))) [[likely]] {
        return slot.number;
      }
      if (slot.number == kAbsent) return kAbsent;
    }
  }

  /// The key's number, which is `size()` before the call if the key is new.
  uint32_t Add(const JsonKey& key);

 private:
  struct Slot {
    uint64_t hash = 0;
    uint32_t number = kAbsent;
    JsonKey::Head head{0, UINT64_MAX};  ///< No name has this one.
  };

  bool HasName(const Slot& slot, std::string_view name) const {
    return names_[slot.number] == name;
  }
  void Place(Slot slot);

  std::vector<std::string> names_;
  std::vector<Slot> slots_{1};
  size_t mask_ = 0;
};

}  // namespace sakia
