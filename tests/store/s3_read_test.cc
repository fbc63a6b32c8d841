// Listing and reading, against replies that a real server rarely gives.
#include <deque>

#include "store/s3/s3_store.h"
#include "support/scripted_s3.h"

namespace sakia::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string Page(const std::string& key, const std::string& more = "") {
  return HttpReply(200,
                   "<ListBucketResult>" + more + "<Contents><Key>" + key +
                       "</Key><Size>3</Size><ETag>&quot;e&quot;</ETag><LastModified>"
                       "1970-01-01T00:00:01.234Z</LastModified></Contents></ListBucketResult>");
}

class S3Read : public ScriptedS3 {
 protected:
  std::shared_ptr<Store> Serve(std::deque<std::string> script) {
    replies = std::move(script);
    return s3::OpenStore(settings, "");
  }

  const ObjectInfo object{.key = "/a//../b c+", .size = 10, .etag = "e"};
};

TEST_F(S3Read, FollowsPagesAndDecodesKeysOnlyWhenTheyAreEncoded) {
  const std::string more =
      "<IsTruncated>true</IsTruncated><NextContinuationToken>t+%2B</NextContinuationToken>";
  const auto store = Serve({Page("a+%2B", more + "<EncodingType>url</EncodingType>"),
                            HttpReply(200, "<ListBucketResult><Cont"), Page("b+%2B")});
  EXPECT_THAT(KeysIn(*store, {}), ElementsAre("a +", "b+%2B"));
  EXPECT_THAT(server.Requests().back().Line(), HasSubstr("continuation-token=t%2B%252B&"));
}

TEST_F(S3Read, ListingKeepsMillisecondsAndDropsQuotes) {
  ObjectInfo listed;
  ASSERT_OK(Serve({Page("a")})->List({}, [&](ObjectInfo entry) {
    listed = std::move(entry);
    return arrow::Status::OK();
  }));
  EXPECT_EQ(listed.modified.time_since_epoch().count(), 1234);
  EXPECT_EQ(listed.etag, "e");
}

TEST_F(S3Read, ResumesACutBodyOfTheSameVersion) {
  const auto store = Serve(
      {"HTTP/1.1 200 OK\r\nETag: \"e\"\r\nContent-Length: 10\r\nConnection: close\r\n\r\n0123",
       HttpReply(206, "456789", "ETag: \"e\"\r\nContent-Range: bytes 4-9/10\r\n")});
  ASSERT_OK_AND_ASSIGN(const auto bytes, store->Read(object));
  EXPECT_EQ(bytes->ToString(), "0123456789");
  const HttpRequest resumed = server.Requests().at(1);
  EXPECT_EQ(resumed.Line(), "GET /lake//a//../b%20c%2B");
  EXPECT_EQ(resumed.Header("range"), "bytes=4-9");
  EXPECT_EQ(resumed.Header("if-match"), "\"e\"");
}

TEST_F(S3Read, NoticesAStoreThatIgnoresTheConditionOrTheRange) {
  EXPECT_THAT(Serve({HttpReply(200, "0123456789", "ETag: \"new\"\r\n")})->Read(object),
              FailsWith(ErrorKind::kOther, "changed"));
  EXPECT_THAT(Serve({HttpReply(200, "0123456789", "ETag: \"e\"\r\n")})->Read(object, 2, 3),
              FailsWith(ErrorKind::kOther, "other bytes"));
}

TEST_F(S3Read, NamesAnArchivedObjectWithoutRetrying) {
  EXPECT_THAT(Serve({ErrorReply(403, "InvalidObjectState")})->Read(object),
              FailsWith(ErrorKind::kOther, "b c+: the object is archived"));
  EXPECT_EQ(server.Requests().size(), 1);
}

TEST_F(S3Read, TakesPramensVariables) {
  environment.Set("AWS_ENDPOINT", server.url());
  environment.Set("AWS_ALLOW_HTTP", "true");
  environment.Set("AWS_SKIP_SIGNATURE", "true");
  environment.Set("AWS_REQUEST_PAYER", "true");
  ASSERT_OK_AND_ASSIGN(settings, s3::ResolveSettings("lake", {}));
  ASSERT_EQ(settings.bucket_url, server.url() + "/lake");
  EXPECT_THAT(KeysIn(*Serve({Page("a")}), {}), ElementsAre("a"));
  EXPECT_EQ(server.Requests().at(0).Header("authorization"), "");
  EXPECT_EQ(server.Requests().at(0).Header("x-amz-request-payer"), "requester");

  environment.Set("AWS_ALLOW_HTTP", "false");
  EXPECT_THAT(s3::ResolveSettings("lake", {}), FailsWith(ErrorKind::kConfig, "AWS_ALLOW_HTTP"));
  environment.Set("AWS_VIRTUAL_HOSTED_STYLE_REQUEST", "true");
  for (const char* endpoint : {"https://store.test", "https://lake.store.test"}) {
    environment.Set("AWS_ENDPOINT", endpoint);
    EXPECT_EQ(s3::ResolveSettings("lake", {})->bucket_url, "https://lake.store.test");
  }
}

}  // namespace
}  // namespace sakia::test
