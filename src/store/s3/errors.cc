#include "store/s3/errors.h"

#include <algorithm>
#include <initializer_list>
#include <string>

#include "sakia/error.h"
#include "store/s3/xml.h"
#include "store/store_errors.h"

namespace sakia::s3 {
namespace {

bool IsOneOf(int value, std::initializer_list<int> values) {
  return std::ranges::find(values, value) != values.end();
}

bool IsOneOf(std::string_view value, std::initializer_list<std::string_view> values) {
  return std::ranges::find(values, value) != values.end();
}

/// Text from the store, made fit for one line of a log.
std::string Quote(std::string text, const Keys& keys) {
  return QuoteServer(std::move(text), {keys.session_token, keys.secret, keys.id});
}

std::string CauseOf(const Reply& reply, Fields& error, const Keys& keys) {
  std::string cause = "HTTP " + std::to_string(reply.status);
  if (!error["Code"].empty()) cause += " " + Quote(error["Code"] + ": " + error["Message"], keys);
  return cause;
}

bool IsTemporary(int status, std::string_view code) {
  // The code alone decides under status 200, and under the 400 with which STS and KMS throttle.
  const bool busy =
      code.contains("Throttl") || code.starts_with("SlowDown") ||
      IsOneOf(code, {"InternalError", "InternalFailure", "ServiceUnavailable", "RequestTimeout",
                     "RequestLimitExceeded", "PriorRequestNotComplete"});
  const bool raced = IsOneOf(code, {"OperationAborted", "ConditionalRequestConflict"});
  const bool damaged =
      IsOneOf(code, {"IncompleteBody", "BadDigest", "XAmzContentChecksumMismatch"});
  return IsTemporaryHttpStatus(status) || busy || raced || damaged;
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
  if (code == "InvalidStorageClass") return "the store does not offer this storage class";
  if (code == "BucketAlreadyExists") return "the bucket's name belongs to another owner";
  if (code == "RequestTimeTooSkewed") return "this machine's clock is wrong; set it";
  if (!bucket_region.empty() && bucket_region != settings.region && status < 403) {
    return "the bucket is in another region; set the region to " + bucket_region;
  }
  if (status / 100 == 3) return "the store redirects the request; check the region and endpoint";
  if (code == "AccessDenied" || (code.empty() && IsOneOf(status, {401, 403}))) {
    return "access is denied; check the keys, and that their owner has " +
           std::string(request.permission) +
           (request.key.empty() ? " on this bucket" : " on this key");
  }
  if (code.empty() && status == 400 && request.method == Method::kHead) {
    return "the store gives no reason; check the region, and that the session token is still valid";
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
  const std::string cause = CauseOf(reply, xml.children, keys);

  if (IsTemporary(reply.status, code)) return MakeError(ErrorKind::kTemporary, cause);
  if (code == "NoSuchBucket") return WithCause(NoSuchBucket(settings.bucket), cause);
  if (code == "BucketAlreadyOwnedByYou") return MakeError(ErrorKind::kAlreadyExists, cause);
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
  const std::string advice = Advice(settings, request, reply.status, code, RegionIn(reply));
  return arrow::Status::IOError(advice.empty() ? cause : advice + " (" + cause + ")");
}

arrow::Status CheckStsReply(const Keys& keys, const Reply& reply) {
  if (reply.status == 200) return arrow::Status::OK();
  Fields error = XmlLeaves(reply.body);
  const bool temporary = IsTemporary(reply.status, error["Code"]);
  return MakeError(temporary ? ErrorKind::kTemporary : ErrorKind::kOther,
                   CauseOf(reply, error, keys));
}

std::string RegionIn(const Reply& reply) {
  std::string region = reply.Header("x-amz-bucket-region");
  if (region.empty()) region = ParseXml(reply.body).children["Region"];
  return IsRegion(region) ? region : "";
}

bool MayBeWrongRegion(const Request& request, const Reply& reply) {
  if (IsOneOf(reply.status, {301, 302, 307})) return true;
  return reply.status == 400 &&
         (request.method == Method::kHead ||
          IsOneOf(ParseXml(reply.body).children["Code"],
                  {"AuthorizationHeaderMalformed", "IllegalLocationConstraintException"}));
}

bool MayBeExpiredKeys(const Request& request, const Reply& reply) {
  // The reply to a HEAD has no body, and so no code.
  if (request.method == Method::kHead) return reply.status == 400;
  return IsOneOf(reply.status, {400, 403}) &&
         IsOneOf(ParseXml(reply.body).children["Code"], {"ExpiredToken", "TokenRefreshRequired"});
}

}  // namespace sakia::s3
