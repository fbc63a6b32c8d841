#include "store/s3/errors.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>
#include <initializer_list>
#include <string>

#include "sakia/error.h"
#include "store/s3/xml.h"
#include "store/store_errors.h"

namespace sakia::s3 {
namespace {

constexpr size_t kMaxQuotedBytes = 500;

bool IsOneOf(int value, std::initializer_list<int> values) {
  return std::ranges::find(values, value) != values.end();
}

bool IsOneOf(std::string_view value, std::initializer_list<std::string_view> values) {
  return std::ranges::find(values, value) != values.end();
}

/// Text from the store, made fit for one line of a log.
std::string Quote(std::string text, const Keys& keys) {
  constexpr std::string_view kMask = "***";
  // Longest first, since one may hold another.
  std::array<std::string_view, 3> secrets = {keys.session_token, keys.secret, keys.id};
  std::ranges::sort(secrets, std::greater(), &std::string_view::size);
  for (const std::string_view secret : secrets) {
    if (secret.empty()) continue;
    for (size_t at = text.find(secret); at != std::string::npos;
         at = text.find(secret, at + kMask.size())) {
      text.replace(at, secret.size(), kMask);
    }
  }
  std::ranges::replace_if(text, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return text.substr(0, kMaxQuotedBytes);
}

bool IsTemporary(int status, std::string_view code) {
  // The last three mean that the body was damaged on its way.
  return IsOneOf(status, {408, 429, 500, 502, 503, 504}) ||
         IsOneOf(code, {"InternalError", "ServiceUnavailable", "SlowDown", "RequestTimeout",
                        "OperationAborted", "IncompleteBody", "BadDigest",
                        "XAmzContentChecksumMismatch"});
}

/// What to do about an error that no retry will mend; empty if the store's own words must do.
std::string Advice(const Settings& settings, const Request& request, int status,
                   std::string_view code, const std::string& bucket_region) {
  if (IsOneOf(code, {"InvalidAccessKeyId", "SignatureDoesNotMatch"})) {
    return "the store does not accept these keys; check the access key id and the secret access "
           "key";
  }
  if (IsOneOf(code, {"ExpiredToken", "InvalidToken", "InvalidTokenId", "TokenRefreshRequired"})) {
    return "the session token is wrong or has expired; sign in again";
  }
  if (code == "RequestTimeTooSkewed") return "this machine's clock is wrong; set it";
  if (!bucket_region.empty() && bucket_region != settings.region && status < 403) {
    return "the bucket is in another region; set the region to " + bucket_region;
  }
  if (status / 100 == 3) return "the store redirects the request; check the region and endpoint";
  if (code == "AccessDenied" || (code.empty() && IsOneOf(status, {401, 403}))) {
    return "access is denied; check the keys, and that their owner has " +
           std::string(request.permission) + " on this key";
  }
  if (code.empty()) return "check that " + settings.bucket_url + " is an S3 bucket";
  return "";
}

}  // namespace

arrow::Status CheckReply(const Settings& settings, const Keys& keys, const Request& request,
                         const Reply& reply) {
  const bool accepted = reply.status / 100 == 2;
  // What a GET returns is the object, whatever it looks like.
  if (accepted && (request.method == Method::kGet || reply.body.empty())) {
    return arrow::Status::OK();
  }
  XmlReply xml = ParseXml(reply.body);
  if (accepted && xml.root != "Error") return arrow::Status::OK();

  const std::string& code = xml.children["Code"];
  std::string cause = "HTTP " + std::to_string(reply.status);
  if (!code.empty()) cause += " " + Quote(code + ": " + xml.children["Message"], keys);

  if (IsTemporary(reply.status, code)) return MakeError(ErrorKind::kTemporary, cause);
  if (code == "NoSuchBucket") {
    return Error(ErrorKind::kNotFound, "the bucket '", settings.bucket,
                 "' does not exist; create it, or check its name and the endpoint (", cause, ")");
  }
  if (code == "NoSuchUpload") {
    return Error(ErrorKind::kNotFound, "the store no longer has this upload (", cause, ")");
  }
  if (code == "NoSuchKey" || (reply.status == 404 && request.method == Method::kHead)) {
    return NoSuchObject();
  }
  if (reply.status == 412 || code == "PreconditionFailed") {
    return WithCause(request.method == Method::kGet ? ObjectChanged() : ObjectExists(), cause);
  }
  if (code == "InvalidObjectState") return WithCause(ObjectArchived(), cause);
  // After this error a multipart upload would have to start over, with all its parts.
  if (code == "ConditionalRequestConflict" && request.method == Method::kPut) {
    return MakeError(ErrorKind::kTemporary, cause);
  }
  std::string region = reply.Header("x-amz-bucket-region");
  if (region.empty()) region = xml.children["Region"];
  const std::string advice = Advice(settings, request, reply.status, code, Quote(region, keys));
  return arrow::Status::IOError(advice.empty() ? cause : advice + " (" + cause + ")");
}

}  // namespace sakia::s3
