// A member's name, with what serves every look-up of it, which is computed once.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace sakia {

// Names are short, and every one of every record is hashed and compared. Doing that on two words,
// inline, takes a fraction of the time of a call to memcmp or to a hash library.
struct JsonKey {
  /// The first bytes of a name, then zeros, and in the last byte its length or `kHeadBytes`.
  struct Head {
    bool operator==(const Head&) const = default;
    /// Whether it holds all of the name.
    bool is_whole() const { return high < uint64_t{kHeadBytes} << kLengthShift; }

    uint64_t low;
    uint64_t high;
  };
  static constexpr size_t kHeadBytes = sizeof(Head);

  /// Borrows `name`.
  static JsonKey Of(std::string_view name) {
    constexpr size_t kWord = sizeof(uint64_t);
    if (name.size() >= kHeadBytes) return OfPadded(name);
    if (name.size() <= kWord) return Make(name, {WordOf(name), 0});
    const auto last = Load<uint64_t>(&name[name.size() - kWord]);
    return Make(name, {Load<uint64_t>(name.data()), last >> 8 * (kHeadBytes - name.size())});
  }

  /// As `Of`, for a name from whose start `kHeadBytes` bytes can be read.
  [[gnu::always_inline]] static JsonKey OfPadded(std::string_view name) {
    return Make(name, Load<Head>(name.data()));
  }

  [[gnu::always_inline]] bool operator==(const JsonKey& other) const {
    return head == other.head && (head.is_whole() || name == other.name);
  }

  std::string_view name;
  uint64_t hash;
  Head head;

 private:
  static_assert(std::endian::native == std::endian::little);
  static constexpr int kLengthShift = 56;

  /// For each length, the bits of a head that come from the name.
  static constexpr auto kMasks = [] {
    std::array<std::array<uint8_t, kHeadBytes>, kHeadBytes + 1> masks{};
    for (size_t length = 0; length <= kHeadBytes; ++length) {
      std::fill_n(masks[length].begin(), std::min(length, kHeadBytes - 1), 0xFF);
    }
    return masks;
  }();

  template <typename T>
  static T Load(const void* bytes) {
    T loaded{};
    std::memcpy(&loaded, bytes, sizeof(loaded));
    return loaded;
  }

  /// Up to eight bytes, and then zeros.
  static uint64_t WordOf(std::string_view text) {
    if (text.size() >= sizeof(uint32_t)) {
      const size_t rest = text.size() - sizeof(uint32_t);
      return Load<uint32_t>(text.data()) | uint64_t{Load<uint32_t>(&text[rest])} << 8 * rest;
    }
    uint64_t word = 0;
    for (size_t i = 0; i < text.size(); ++i) word |= uint64_t{Load<uint8_t>(&text[i])} << 8 * i;
    return word;
  }

  [[gnu::always_inline]] static JsonKey Make(std::string_view name, Head bytes) {
    const size_t length = std::min(name.size(), kHeadBytes);
    const auto mask = Load<Head>(&kMasks[length]);
    const Head head{bytes.low & mask.low, (bytes.high & mask.high) | length << kLengthShift};
    return {name, length < kHeadBytes ? Mix(0, head) : HashOfLong(name), head};
  }

  static uint64_t HashOfLong(std::string_view name) {
    uint64_t hash = name.size();
    for (size_t at = 0; at + kHeadBytes < name.size(); at += kHeadBytes) {
      hash = Mix(hash, Load<Head>(&name[at]));
    }
    return Mix(hash, Load<Head>(&name[name.size() - kHeadBytes]));
  }

  static uint64_t Mix(uint64_t hash, Head words) {
    // The constants have bytes that UTF-8 lacks, so that no name makes a factor zero.
    __extension__ using Product = unsigned __int128;
    const Product product =
        Product{words.low ^ 0xF53779B97F4A7CF9} * (words.high ^ hash ^ 0xFB58476D1CE4E5FD);
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }
};

}  // namespace sakia
