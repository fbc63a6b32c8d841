#include "format/read/gunzip.h"

#include <array>
#include <format>
#include <string>
#include <string_view>

#include <zlib-ng.h>

#include "support/status.h"

namespace sakia {
namespace {

/// One member, with every optional field of the header.
std::string Gzip(std::string text) {
  std::array<uint8_t, 6> field{'f', 'i', 'e', 'l', 'd', 0};
  zng_gz_header header{};
  header.extra = header.name = header.comment = field.data();
  header.extra_len = field.size();
  header.hcrc = 1;
  zng_stream stream{};
  zng_deflateInit2(&stream, 6, Z_DEFLATED, 15 + 16, 8, Z_DEFAULT_STRATEGY);
  zng_deflateSetHeader(&stream, &header);
  std::string packed(text.size() + 100, '\0');
  stream.next_in = reinterpret_cast<uint8_t*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<uint8_t*>(packed.data());
  stream.avail_out = packed.size();
  zng_deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  zng_deflateEnd(&stream);
  return packed;
}

arrow::Result<std::string> Gunzip(std::string_view packed, size_t bytes_in, size_t bytes_out) {
  const auto gunzip = MakeGunzip();
  std::string text;
  std::string room(bytes_out, '\0');
  while (!packed.empty() || !gunzip->IsFinished()) {
    if (gunzip->IsFinished()) ARROW_RETURN_NOT_OK(gunzip->Reset());
    const std::string_view piece = packed.substr(0, bytes_in);
    ARROW_ASSIGN_OR_RAISE(
        const auto step,
        gunzip->Decompress(std::ssize(piece), reinterpret_cast<const uint8_t*>(piece.data()),
                           std::ssize(room), reinterpret_cast<uint8_t*>(room.data())));
    if (step.bytes_read + step.bytes_written == 0 && !gunzip->IsFinished()) {
      return arrow::Status::Invalid("cut short");
    }
    packed.remove_prefix(step.bytes_read);
    text.append(room, 0, step.bytes_written);
  }
  return text;
}

std::string Lines(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += std::format("{{\"id\":{}}}\n", i * 7919 % 1009);
  return text;
}

TEST(Gunzip, ReadsMembersThatAreSplitAnywhere) {
  const std::string packed = Gzip(Lines(3)) + Gzip("") + Gzip(Lines(9000)) + Gzip("end");
  const std::string expected = Lines(3) + Lines(9000) + "end";
  for (size_t bytes_in = 1; bytes_in < 70; ++bytes_in) {
    for (const size_t bytes_out : {3, 1000, 1 << 17}) {
      ASSERT_OK_AND_ASSIGN(const std::string text, Gunzip(packed, bytes_in, bytes_out));
      ASSERT_TRUE(text == expected) << bytes_in << " in, " << bytes_out << " out";
    }
  }
}

TEST(Gunzip, RefusesAMemberThatIsCutOrChangedAnywhere) {
  const std::string text = Lines(100);
  const std::string packed = Gzip(text);
  for (size_t at = 0; at < packed.size(); ++at) {
    EXPECT_FALSE(Gunzip(packed.substr(0, at), 64, 1000).ok()) << at;
    std::string changed = packed;
    changed[at] = static_cast<char>(changed[at] ^ 1);
    // A changed bit can name another copy of the same bytes.
    EXPECT_EQ(Gunzip(changed, 64, 1000).ValueOr(text), text) << at;
  }
}

}  // namespace
}  // namespace sakia
