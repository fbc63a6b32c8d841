// A member's name, with its hash, which is computed once and serves every look-up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace sakia {

// Names are short, and every one of every record is hashed and compared. Reading them as two
// overlapping words, inline, takes a fraction of the time of a call to memcmp or to a hash library.
struct JsonKey {
  static constexpr size_t kEndsBytes = 16;

  struct Ends {
    bool operator==(const Ends&) const = default;

    uint64_t first;
    uint64_t last;
  };

  /// Borrows `name`.
  [[gnu::always_inline]] static JsonKey Of(std::string_view name) {
    uint64_t hash = name.size();
    for (size_t at = 0; at + kEndsBytes < name.size(); at += kEndsBytes) {
      hash = Mix(hash, EndsOf(name.substr(at, kEndsBytes)));
    }
    const size_t last = name.size() > kEndsBytes ? name.size() - kEndsBytes : 0;
    return {name, Mix(hash, EndsOf({name.data() + last, name.size() - last}))};
  }

  /// With the size, all of a name of up to `kEndsBytes`.
  [[gnu::always_inline]] Ends ends() const { return EndsOf(name); }

  [[gnu::always_inline]] bool operator==(const JsonKey& other) const {
    if (hash != other.hash || name.size() != other.name.size()) return false;
    return name.size() > kEndsBytes ? name == other.name : ends() == other.ends();
  }

  std::string_view name;
  uint64_t hash;

 private:
  template <typename Word>
  static Ends WordsOf(std::string_view text) {
    Word first;
    Word last;
    std::memcpy(&first, &text.front(), sizeof(Word));
    std::memcpy(&last, text.data() + text.size() - sizeof(Word), sizeof(Word));
    return {first, last};
  }

  [[gnu::always_inline]] static Ends EndsOf(std::string_view text) {
    if (text.size() >= 8) return WordsOf<uint64_t>(text);
    if (text.size() >= 4) return WordsOf<uint32_t>(text);
    if (text.size() >= 2) return WordsOf<uint16_t>(text);
    return text.empty() ? Ends{} : WordsOf<uint8_t>(text);
  }

  static uint64_t Mix(uint64_t hash, Ends ends) {
    // The constants have bytes that UTF-8 lacks, so that no name makes a factor zero.
    __extension__ using Product = unsigned __int128;
    const Product product =
        Product{ends.first ^ 0xF53779B97F4A7CF9} * (ends.last ^ hash ^ 0xFB58476D1CE4E5FD);
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }
};

}  // namespace sakia
