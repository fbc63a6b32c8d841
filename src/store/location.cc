#include "store/location.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include <arrow/util/string.h>

#include "sakia/error.h"

namespace sakia {
namespace {

constexpr std::string_view kSchemeEnd = "://";
/// In the order of `Vendor`.
constexpr std::array<std::string_view, 4> kSchemes = {"file", "s3", "gs", "az"};

/// What precedes the first colon, in lower case; empty if that cannot be a URL's scheme.
std::string SchemeOf(std::string_view location) {
  const size_t colon = location.find(':');
  const std::string_view scheme = location.substr(0, colon);
  if (colon == std::string_view::npos || !IsName(scheme, "+-.")) return "";
  return arrow::internal::AsciiToLower(scheme);
}

arrow::Result<Location> ParseFileUrl(std::string_view path) {
  constexpr std::string_view kThisHost = "localhost/";
  if (path.starts_with(kThisHost)) path.remove_prefix(kThisHost.size() - 1);
  if (path.starts_with('/')) return Location{.vendor = Vendor::kLocal, .path = std::string(path)};
  return Error(ErrorKind::kConfig,
               "a file URL takes no host; write file:///folder, or a plain path");
}

arrow::Result<Location> ParseBucketUrl(Vendor vendor, std::string_view path) {
  const std::string_view bucket = path.substr(0, path.find('/'));
  if (!IsName(bucket, ".-_")) {
    return Error(ErrorKind::kConfig,
                 "the bucket's name must be letters, digits, '.', '-' and '_', as in ",
                 BucketUrl(vendor, "bucket"), "/prefix");
  }
  path.remove_prefix(bucket.size());
  while (path.starts_with('/')) path.remove_prefix(1);
  return Location{vendor, std::string(bucket), std::string(path)};
}

/// `SCHEME://CONTAINER[@HOST]/KEY` or `https://HOST/CONTAINER/KEY`; nothing for any other URL.
std::optional<arrow::Result<Location>> ParseAzureUrl(std::string_view scheme, std::string rest) {
  const size_t end = std::min(rest.find('/'), rest.size());
  const bool host_first = scheme == "https";
  if (!host_first && std::ranges::count(kAzureSchemes, scheme) == 0) return std::nullopt;
  const size_t at = rest.substr(0, end).find('@');
  if (!host_first && at == std::string::npos) return ParseBucketUrl(Vendor::kAzure, rest);

  const size_t start = host_first ? 0 : at + 1;
  const std::string host = arrow::internal::AsciiToLower(rest.substr(start, end - start));
  const std::string account = host.substr(0, host.find('.'));
  const std::string domain = host.substr(account.size());
  if (!IsName(account, "-") || std::ranges::count(kAzureDomains, domain) == 0) return std::nullopt;
  host_first ? rest.erase(0, end + 1) : rest.erase(at, end - at);
  arrow::Result<Location> place = ParseBucketUrl(Vendor::kAzure, rest);
  if (place.ok()) place->account_host = account + ".blob" + domain.substr(domain.find('.', 1));
  return place;
}

}  // namespace

arrow::Result<Location> Location::Parse(std::string_view text) {
  if (text.empty() || text.contains('\0')) {
    return Error(ErrorKind::kConfig, "the location is empty or holds a NUL");
  }
  const std::string scheme = SchemeOf(text);
  const auto* known = std::ranges::find(kSchemes, scheme);
  std::string_view rest = text.substr(scheme.size());
  if (scheme.empty() || !rest.starts_with(kSchemeEnd)) {
    if (known == kSchemes.end())
      return Location{.vendor = Vendor::kLocal, .path = std::string(text)};
    // A mistyped URL must not send the data to a local folder called "s3:".
    return Error(ErrorKind::kConfig, "the location lacks '//' after '", scheme, ":'");
  }
  rest.remove_prefix(kSchemeEnd.size());
  if (auto azure = ParseAzureUrl(scheme, std::string(rest))) return *std::move(azure);
  if (known == kSchemes.end()) {
    return Error(ErrorKind::kConfig, "the location has the unknown scheme '", scheme,
                 "'; use s3://bucket/prefix, az://container/prefix, gs://bucket/prefix, "
                 "file:///folder or a plain path");
  }
  const auto vendor = static_cast<Vendor>(known - kSchemes.begin());
  return vendor == Vendor::kLocal ? ParseFileUrl(rest) : ParseBucketUrl(vendor, rest);
}

std::string BucketUrl(Vendor vendor, std::string_view bucket) {
  return std::string(kSchemes[static_cast<size_t>(vendor)]).append(kSchemeEnd).append(bucket);
}

bool IsName(std::string_view text, std::string_view punctuation) {
  const auto is_alphanumeric = [](unsigned char c) { return std::isalnum(c) != 0; };
  return !text.empty() && is_alphanumeric(text.front()) && std::ranges::all_of(text, [&](char c) {
    return is_alphanumeric(c) || punctuation.contains(c);
  });
}

}  // namespace sakia
