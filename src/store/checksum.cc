#include "store/checksum.h"

#include <memory>
#include <string_view>

#include <arrow/util/base64.h>
#include <arrow/util/endian.h>
#include <aws/checksums/crc.h>
#include <openssl/evp.h>
#include <openssl/md5.h>

namespace sakia {

arrow::Result<std::string> Md5Of(const Body& body) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  bool ok = context && EVP_DigestInit_ex(context.get(), EVP_md5(), nullptr) == 1;
  for (const Bytes piece : body.pieces()) {
    ok = ok && EVP_DigestUpdate(context.get(), piece.data(), piece.size()) == 1;
  }
  std::string digest(MD5_DIGEST_LENGTH, '\0');
  auto* output = reinterpret_cast<unsigned char*>(digest.data());
  if (!ok || EVP_DigestFinal_ex(context.get(), output, nullptr) != 1) {
    return arrow::Status::IOError("OpenSSL cannot compute MD5, as happens in FIPS mode");
  }
  return arrow::util::base64_encode(digest);
}

std::string Crc32cOf(const Body& body) {
  uint32_t crc = 0;
  for (const Bytes piece : body.pieces()) {
    crc = aws_checksums_crc32c_ex(piece.data(), piece.size(), crc);
  }
  crc = arrow::bit_util::ToBigEndian(crc);
  return arrow::util::base64_encode({reinterpret_cast<const char*>(&crc), sizeof(crc)});
}

}  // namespace sakia
