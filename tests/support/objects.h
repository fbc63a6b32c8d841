// Whole objects as strings.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/buffer.h>

#include "sakia/store.h"

namespace sakia::test {

inline std::string RandomBytes(size_t size, uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  std::string bytes(size, '\0');
  for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
    const uint64_t word = random();
    std::memcpy(&bytes[at], &word, std::min(sizeof(word), size - at));
  }
  return bytes;
}

inline arrow::Status PutText(Store& store, const std::string& key, std::string_view text,
                             const WriteOptions& options = {}) {
  ARROW_ASSIGN_OR_RAISE(const auto writer, store.Create(key, options));
  ARROW_RETURN_NOT_OK(writer->Write(text));
  return writer->Close();
}

/// The object, or else the error's message.
inline std::string TextAt(Store& store, const std::string& key) {
  const auto buffer = store.Read(key);
  return buffer.ok() ? (*buffer)->ToString() : buffer.status().message();
}

/// The keys of a listing, and then the error's message if it failed.
inline std::vector<std::string> KeysIn(Store& store, const ListOptions& options) {
  std::vector<std::string> keys;
  const arrow::Status status = store.List(options, [&](const ObjectInfo& object) {
    keys.push_back(object.key);
    return arrow::Status::OK();
  });
  if (!status.ok()) keys.push_back(status.message());
  return keys;
}

}  // namespace sakia::test
