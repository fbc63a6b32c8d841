#include "pipeline/source/digest.h"

#include <array>

#include <arrow/util/string.h>
#include <openssl/sha.h>

namespace sakia::pipeline {

std::string Sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return arrow::internal::AsciiToLower(arrow::HexEncode(digest.data(), digest.size()));
}

}  // namespace sakia::pipeline
