#include "store/s3/object_info.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <optional>
#include <utility>

#include <arrow/util/uri.h>
#include <arrow/util/value_parsing.h>
#include <curl/curl.h>

#include "sakia/error.h"
#include "store/s3/xml.h"

namespace sakia::s3 {
namespace {

using Time = decltype(ObjectInfo::modified);

arrow::Status Damaged() {
  return Error(ErrorKind::kTemporary, "the store's reply is not a whole listing");
}

bool ParseSize(const std::string& text, int64_t& size) {
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, size) == std::from_chars_result{end, {}} && size >= 0;
}

bool ParseTime(const std::string& text, Time& time) {
  int64_t nanoseconds = 0;
  if (!arrow::internal::ParseTimestampISO8601(text.data(), text.size(), arrow::TimeUnit::NANO,
                                              &nanoseconds))
    return false;
  time = Time(std::chrono::floor<Time::duration>(std::chrono::nanoseconds(nanoseconds)));
  return true;
}

bool ParseHttpDate(const std::string& text, Time& time) {
  const time_t seconds = curl_getdate(text.c_str(), nullptr);
  time = Time(std::chrono::seconds(seconds));
  return seconds >= 0;
}

/// As form data, where a plus is a space.
std::string Unescape(std::string text) {
  std::ranges::replace(text, '+', ' ');
  return arrow::util::UriUnescape(text);
}

arrow::Result<ObjectInfo> ParseEntry(Fields& fields) {
  if (!fields.contains("Key")) return ObjectInfo{.key = fields["Prefix"], .is_folder = true};
  ObjectInfo object{.key = std::move(fields["Key"]), .etag = WithoutQuotes(fields["ETag"])};
  if (!ParseSize(fields["Size"], object.size) ||
      !ParseTime(fields["LastModified"], object.modified))
    return Damaged();
  return object;
}

}  // namespace

arrow::Result<ListPage> ParseListing(const std::string& text) {
  XmlReply xml = ParseXml(text);
  if (xml.root != "ListBucketResult") return Damaged();
  ListPage page;
  if (xml.children["IsTruncated"] == "true") {
    page.next_page = xml.children["NextContinuationToken"];
    if (page.next_page.empty()) return Damaged();
  }
  const bool escaped = xml.children["EncodingType"] == "url";
  for (Fields& fields : xml.entries) {
    if (!fields.contains("Key") && !fields.contains("Prefix")) continue;
    ARROW_ASSIGN_OR_RAISE(ObjectInfo object, ParseEntry(fields));
    if (escaped) object.key = Unescape(std::move(object.key));
    page.entries.push_back(std::move(object));
  }
  return page;
}

arrow::Result<ObjectInfo> ParseObjectHeaders(const Reply& reply) {
  ObjectInfo object{.etag = WithoutQuotes(reply.Header("etag"))};
  if (object.etag.empty() || !ParseHttpDate(reply.Header("last-modified"), object.modified) ||
      !ParseSize(reply.Header("content-length"), object.size)) {
    return arrow::Status::IOError(
        "the reply lacks the object's ETag, time or size; check that the endpoint is an S3 store");
  }
  return object;
}

arrow::Result<std::vector<OpenUpload>> ParseOpenUploads(const Reply& reply) {
  XmlReply xml = ParseXml(reply.body);
  Time now;
  if (xml.root != "ListMultipartUploadsResult" || !ParseHttpDate(reply.Header("date"), now))
    return Damaged();
  std::vector<OpenUpload> uploads;
  for (Fields& fields : xml.entries) {
    Time began;
    if (!ParseTime(fields["Initiated"], began)) return Damaged();
    uploads.push_back({fields["Key"], fields["UploadId"],
                       std::chrono::ceil<std::chrono::microseconds>(now - began)});
  }
  return uploads;
}

}  // namespace sakia::s3
