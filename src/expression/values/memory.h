// Where made values live, and the limits on their size.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>

#include "expression/values/value.h"
#include "format/json/arena.h"

namespace sakia::expression {

/// Characters of a string, items of a sequence, digits of an int.
inline constexpr int64_t kMaxLength = 100'000;

inline void CheckLength(int64_t length) {
  if (length > kMaxLength) Fail("the result would pass the limit of 100,000 characters or items");
}

class Memory {
 public:
  void Clear() { arena_.Clear(); }
  /// Each evaluation has the whole allowance.
  void StartEvaluation() { allowance_bytes_ = kAllowanceBytes; }

  template <typename T>
  T* Allocate(size_t count) {
    const size_t bytes = count * sizeof(T) + 1;
    if (bytes > allowance_bytes_) Fail("the evaluation would pass the limit of 512 MiB of memory");
    allowance_bytes_ -= bytes;
    return static_cast<T*>(arena_.memory().allocate(bytes, alignof(T)));
  }

  std::string_view Copy(std::string_view text) {
    char* const copy = Allocate<char>(text.size());
    return {copy, std::ranges::copy(text, copy).out};
  }

  /// See `JsonArena::String`.
  JsonValue JsonString(std::string_view text) { return arena_.String(text); }

 private:
  static constexpr size_t kAllowanceBytes = size_t{512} << 20;

  JsonArena arena_;
  size_t allowance_bytes_ = kAllowanceBytes;
};

/// A growing run whose content outlives it, in a `Memory`.
template <typename T>
class Builder {
 public:
  explicit Builder(Memory& memory, size_t capacity = 64 / sizeof(T))
      : memory_(memory), data_(memory.Allocate<T>(capacity)), capacity_(capacity) {}

  Memory& memory() const { return memory_; }
  size_t size() const { return size_; }
  std::span<T> items() const { return {data_, size_}; }

  /// Adds `count` items, for the caller to fill.
  T* Extend(size_t count) {
    if (count > capacity_ - size_) Grow(count);
    size_ += count;
    return data_ + size_ - count;
  }
  void Add(T item) { *Extend(1) = item; }
  void AddAll(std::span<const T> more) { std::ranges::copy(more, Extend(more.size())); }
  void Truncate(size_t size) { size_ = size; }

 private:
  [[gnu::noinline]] void Grow(size_t count) {
    capacity_ = std::max(size_ + count, 2 * capacity_);
    T* const larger = memory_.Allocate<T>(capacity_);
    std::copy_n(data_, size_, larger);
    data_ = larger;
  }

  Memory& memory_;
  T* data_;
  size_t size_ = 0;
  size_t capacity_;
};

class Text : public Builder<char> {
 public:
  using Builder::Builder;

  void Append(std::string_view text) { AddAll(text); }
  void Repeat(std::string_view text, int64_t times) {
    for (; times > 0; --times) Append(text);
  }
  std::string_view view() const { return {items().data(), size()}; }
  Value Finish() const { return Value::Str(view()); }
};

class List : public Builder<Value> {
 public:
  using Builder::Builder;

  Value Finish(Kind kind = Kind::kList) const { return Value::Collection(kind, items()); }
};

}  // namespace sakia::expression
