#include "store/s3/google_signer.h"

#include <algorithm>
#include <format>
#include <utility>

#include <aws/core/utils/DateTime.h>
#include <aws/core/utils/HashingUtils.h>

namespace sakia::s3 {
namespace {

using Aws::Utils::ByteBuffer;
using Aws::Utils::HashingUtils;

constexpr std::string_view kAlgorithm = "GOOG4-HMAC-SHA256";
constexpr std::string_view kUnsignedBody = "UNSIGNED-PAYLOAD";

ByteBuffer BufferOf(const std::string& text) {
  return {reinterpret_cast<const unsigned char*>(text.data()), text.size()};
}

std::string WithSingleSpaces(std::string text) {
  const auto rest = std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == ' '; });
  text.erase(rest.begin(), rest.end());
  return text;
}

void RenameHeaders(Fields& headers) {
  constexpr std::string_view kAmazon = "x-amz-";
  headers.erase(kIfNoneMatch);
  for (const auto& [name, value] : std::exchange(headers, {})) {
    headers[name.starts_with(kAmazon) ? "x-goog-" + name.substr(kAmazon.size()) : name] = value;
  }
}

}  // namespace

void SignForGoogle(HttpRequest& request, const Keys& keys, const std::string& region) {
  const std::string time =
      Aws::Utils::DateTime::Now().ToGmtString(Aws::Utils::DateFormat::ISO_8601_BASIC);
  const std::string day = time.substr(0, time.find('T'));
  RenameHeaders(request.headers);
  request.headers["host"] = request.host();
  request.headers["x-goog-date"] = time;
  request.headers["x-goog-content-sha256"] = kUnsignedBody;

  std::string lines;
  std::string names;
  for (const auto& [name, value] : request.headers) {
    lines += name + ":" + WithSingleSpaces(value) + "\n";
    names += (names.empty() ? "" : ";") + name;
  }
  const std::string canonical = std::format("{}\n{}\n\n{}\n{}\n{}", NameOf(request.method),
                                            request.path(), lines, names, kUnsignedBody);
  const std::string scope = std::format("{}/{}/storage/goog4_request", day, region);
  const std::string text =
      std::format("{}\n{}\n{}\n{}", kAlgorithm, time, scope,
                  HashingUtils::HexEncode(HashingUtils::CalculateSHA256(canonical)));
  ByteBuffer digest = BufferOf("GOOG4" + keys.secret);
  for (const std::string& part :
       {day, region, std::string("storage"), std::string("goog4_request"), text}) {
    digest = HashingUtils::CalculateSHA256HMAC(BufferOf(part), digest);
  }
  request.headers["authorization"] =
      std::format("{} Credential={}/{}, SignedHeaders={}, Signature={}", kAlgorithm, keys.id, scope,
                  names, HashingUtils::HexEncode(digest));
}

}  // namespace sakia::s3
