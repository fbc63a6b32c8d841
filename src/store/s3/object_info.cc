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

/// As form data, where a plus is a space.
std::string Unescape(std::string text) {
  std::ranges::replace(text, '+', ' ');
  return arrow::util::UriUnescape(text);
}

arrow::Result<ObjectInfo> ParseEntry(Fields& fields) {
  if (!fields.contains("Key")) return ObjectInfo{.key = fields["Prefix"], .is_folder = true};
  ObjectInfo object{.key = std::move(fields["Key"]), .etag = WithoutQuotes(fields["ETag"])};
  const std::string& time = fields["LastModified"];
  int64_t nanoseconds = 0;
  if (!ParseSize(fields["Size"], object.size) ||
      !arrow::internal::ParseTimestampISO8601(time.data(), time.size(), arrow::TimeUnit::NANO,
                                              &nanoseconds)) {
    return Damaged();
  }
  object.modified = Time(std::chrono::floor<Time::duration>(std::chrono::nanoseconds(nanoseconds)));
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
  const time_t seconds = curl_getdate(reply.Header("last-modified").c_str(), nullptr);
  if (object.etag.empty() || seconds < 0 ||
      !ParseSize(reply.Header("content-length"), object.size)) {
    return arrow::Status::IOError(
        "the reply lacks the object's ETag, time or size; check that the endpoint is an S3 store");
  }
  object.modified = Time(std::chrono::seconds(seconds));
  return object;
}

}  // namespace sakia::s3
