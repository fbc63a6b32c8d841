// Turns a location into the store behind it.
#include "sakia/store.h"

#include <algorithm>
#include <cctype>

#include <arrow/util/string.h>

#include "sakia/error.h"
#include "store/local_store.h"
#include "store/s3/s3_store.h"
#include "store/s3/settings.h"

namespace sakia {
namespace {

constexpr std::string_view kSchemeEnd = "://";

/// What precedes the first colon, in lower case; empty if that cannot be a URL's scheme.
std::string SchemeOf(std::string_view location) {
  const std::string_view::iterator end = std::ranges::find_if(location, [](unsigned char c) {
    return std::isalnum(c) == 0 && c != '+' && c != '-' && c != '.';
  });
  if (end == location.end() || *end != ':') return "";
  return arrow::internal::AsciiToLower({location.begin(), end});
}

std::string_view TrimSlashes(std::string_view text) {
  while (text.starts_with('/')) text.remove_prefix(1);
  while (text.ends_with('/')) text.remove_suffix(1);
  return text;
}

arrow::Result<std::shared_ptr<Store>> OpenS3(std::string_view path, const S3Options& options) {
  const std::string_view bucket = path.substr(0, path.find('/'));
  const std::string_view prefix = TrimSlashes(path.substr(bucket.size()));
  ARROW_ASSIGN_OR_RAISE(const s3::Settings settings, s3::ResolveSettings(bucket, options));
  if (const arrow::Status status = CheckKey(prefix); !prefix.empty() && !status.ok()) {
    return Error(ErrorKind::kConfig, "the prefix of s3://", bucket, ": ", status.message());
  }
  return s3::OpenStore(settings, prefix);
}

arrow::Result<std::shared_ptr<Store>> OpenFileUrl(std::string_view path) {
  constexpr std::string_view kThisHost = "localhost/";
  if (path.starts_with(kThisHost)) path.remove_prefix(kThisHost.size() - 1);
  if (!path.starts_with('/')) {
    return Error(ErrorKind::kConfig,
                 "a file URL takes no host; write file:///folder, or a plain path");
  }
  return OpenLocalStore(path);
}

}  // namespace

// No message repeats a location that was refused, since it may hold a password.
arrow::Result<std::shared_ptr<Store>> OpenStore(std::string_view location,
                                                const StoreOptions& options) {
  if (location.empty() || location.find('\0') != std::string_view::npos) {
    return Error(ErrorKind::kConfig, "the location is empty or holds a NUL");
  }
  const std::string scheme = SchemeOf(location);
  std::string_view rest = location.substr(scheme.size());
  if (scheme.empty() || !rest.starts_with(kSchemeEnd)) {
    // A mistyped URL must not send the data to a local folder called "s3:".
    if (scheme == "s3" || scheme == "file") {
      return Error(ErrorKind::kConfig, "the location lacks '//' after '", scheme, ":'");
    }
    return OpenLocalStore(location);
  }
  rest.remove_prefix(kSchemeEnd.size());
  if (scheme == "s3") return OpenS3(rest, options.s3);
  if (scheme == "file") return OpenFileUrl(rest);
  return Error(ErrorKind::kConfig, "the location has the unknown scheme '", scheme,
               "'; use s3://bucket/prefix, file:///folder or a plain path");
}

}  // namespace sakia
