// What the S3 store sends, and what it makes of replies that a real server rarely gives.
#include <chrono>
#include <deque>

#include "store/s3/s3_store.h"
#include "support/scripted_s3.h"

namespace sakia::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

// NOLINTBEGIN(bugprone-throwing-static-initialization): it would only fail the tests.
const std::string kStored = HttpReply(200, "", "ETag: \"1\"\r\n");
const std::string kBegun = HttpReply(
    200, "<InitiateMultipartUploadResult><UploadId>u+1</UploadId></InitiateMultipartUploadResult>");
const std::string kCompleted = HttpReply(
    200, "  <CompleteMultipartUploadResult><ETag>1</ETag></CompleteMultipartUploadResult>");
const std::string kAborted = HttpReply(204, "");
const std::string kHangUp;
// NOLINTEND(bugprone-throwing-static-initialization)

class S3Protocol : public ScriptedS3 {
 protected:
  /// Writes an object while the server gives `script` in order, all of which must be asked for.
  arrow::Status Put(std::deque<std::string> script, const std::string& text = "123456789") {
    replies = std::move(script);
    arrow::Status status = PutText(*s3::OpenStore(settings, ""), "k", text);
    EXPECT_THAT(replies, testing::IsEmpty());
    return status;
  }

  /// `script` starts at the request to complete.
  arrow::Status PutInParts(std::deque<std::string> script) {
    script.insert(script.begin(), {kBegun, kStored, kStored});
    return Put(std::move(script), std::string((16 << 20) + 1, 'x'));
  }
};

TEST_F(S3Protocol, PutCarriesMd5AndNoOtherDigest) {
  ASSERT_OK(Put({kStored}));
  const HttpRequest put = server.Requests().at(0);
  EXPECT_EQ(put.Line(), "PUT /lake/k");
  EXPECT_EQ(put.Header("content-md5"), "JfnnlDI7RTiF9RgfG2JNCw==");
  EXPECT_EQ(put.Header("content-type"), "application/octet-stream");
  EXPECT_EQ(put.Header("x-amz-content-sha256"), "UNSIGNED-PAYLOAD");
  EXPECT_EQ(put.Header("x-amz-security-token"), "hunter-token");
  EXPECT_THAT(put.Header("authorization"), HasSubstr("content-md5"));
  EXPECT_THAT(put.head, Not(testing::ContainsRegex("chunked|checksum")));
}

TEST_F(S3Protocol, PutCarriesCrc32cWhenChosen) {
  settings.checksum = Checksum::kCrc32c;
  ASSERT_OK(Put({kStored}));
  EXPECT_EQ(server.Requests().at(0).Header("x-amz-checksum-crc32c"), "4waSgw==");
  EXPECT_EQ(server.Requests().at(0).Header("content-md5"), "");
}

TEST_F(S3Protocol, ReusesItsConnectionAndResendsIfThatWasClosed) {
  settings.retry.max_attempts = 1;
  replies = {kStored, kStored, kHangUp, kStored};
  const auto store = s3::OpenStore(settings, "");
  for (int i = 0; i < 3; ++i) ASSERT_OK(PutText(*store, "k", std::string(2 << 20, 'x')));
  EXPECT_EQ(server.Requests().at(2).connection, 1);
  EXPECT_THAT(server.Requests().at(0).head, Not(HasSubstr("100-continue")));
}

TEST_F(S3Protocol, RetriesPassingFaults) {
  for (const std::string& fault :
       {ErrorReply(503, "SlowDown"), HttpReply(502, "<html>"), ErrorReply(400, "RequestTimeout"),
        ErrorReply(400, "BadDigest"), ErrorReply(200, "InternalError"), kHangUp,
        HttpReply(524, "<html>"), ErrorReply(400, "KMS.ThrottlingException"),
        ErrorReply(200, "SlowDownWrite")}) {
    EXPECT_OK(Put({fault, kStored})) << fault;
  }
}

TEST_F(S3Protocol, RetriesAStalledRequest) {
  settings.stall_timeout = 1s;
  EXPECT_OK(Put({"HTTP/1.1 2", kStored}));
}

TEST_F(S3Protocol, GivesUpWithTheCause) {
  const std::string busy = ErrorReply(503, "SlowDown", "later");
  EXPECT_THAT(Put({busy, busy, busy}), FailsWith(ErrorKind::kTemporary,
                                                 "gave up on s3://lake/k after 3 tries in 0 s: "
                                                 "HTTP 503 SlowDown: later"));
}

TEST_F(S3Protocol, AsksFirstAfterABrokenConnection) {
  EXPECT_THAT(Put({kHangUp, ErrorReply(403, "AccessDenied")}, std::string(2 << 20, 'x')),
              FailsWith(ErrorKind::kOther, "s3:PutObject"));
  EXPECT_EQ(server.Requests().at(1).Header("expect"), "100-continue");
}

TEST_F(S3Protocol, SaysWhatToDoWithoutRetrying) {
  const auto expect = [&](const std::string& reply, const char* advice) {
    EXPECT_THAT(Put({reply}), FailsWith(ErrorKind::kOther, advice));
  };
  expect(ErrorReply(400, "ExpiredToken"), "sign in again");
  expect(ErrorReply(403, "RequestTimeTooSkewed"), "clock");
  expect(HttpReply(200, "<html>Welcome</html>"), "is an S3 bucket");
  expect(HttpReply(404, "Not found"), "is an S3 bucket");
  expect(ErrorReply(501, "NotImplemented"), "NotImplemented");
}

TEST_F(S3Protocol, FollowsABucketToItsRegionAndStaysThere) {
  const std::string named =
      ErrorReply(301, "PermanentRedirect", "no", "x-amz-bucket-region: eu-west-2\r\n");
  const std::string in_body = HttpReply(
      400, "<Error><Code>AuthorizationHeaderMalformed</Code><Region>eu-west-2</Region></Error>");
  const std::string bucket_head = HttpReply(403, "", "x-amz-bucket-region: eu-west-2\r\n");
  for (const auto& script : {std::deque{named}, {in_body}, {HttpReply(301, ""), bucket_head}}) {
    replies = script;
    replies.insert(replies.end(), {kStored, kStored});
    const auto store = s3::OpenStore(settings, "");
    for (int i = 0; i < 2; ++i) {
      ASSERT_OK(PutText(*store, "k", "text"));
      EXPECT_THAT(server.Requests().back().Header("authorization"), HasSubstr("/eu-west-2/s3/"));
    }
    EXPECT_THAT(replies, testing::IsEmpty());
  }
}

TEST_F(S3Protocol, FollowsNoOtherRedirect) {
  const std::string redirect = HttpReply(307, "", "Location: " + server.url() + "/other\r\n");
  EXPECT_THAT(Put({redirect, redirect}), FailsWith(ErrorKind::kOther, "redirects"));
  EXPECT_EQ(server.Requests().back().Line(), "HEAD /lake/");
}

TEST_F(S3Protocol, HidesSecretsThatTheServerEchoes) {
  const arrow::Status status =
      Put({ErrorReply(403, "InvalidAccessKeyId", "hunter-id hunter-key\nhunter-token hunter-id")});
  EXPECT_THAT(status.message(), HasSubstr("InvalidAccessKeyId: *** *** *** ***"));
}

TEST_F(S3Protocol, CompleteRetriesAnErrorOrACutReplyUnder200) {
  EXPECT_OK(PutInParts(
      {ErrorReply(200, "InternalError"), HttpReply(200, "<?xml version=\"1.0\"?>  "), kCompleted}));
  EXPECT_EQ(server.Requests().back().Header("content-type"), "application/xml");
}

TEST_F(S3Protocol, CompleteRefusedUnder200Aborts) {
  EXPECT_THAT(PutInParts({ErrorReply(200, "InvalidPart"), kAborted}),
              FailsWith(ErrorKind::kOther, "InvalidPart"));
  EXPECT_EQ(server.Requests().back().Line(), "DELETE /lake/k?uploadId=u%2B1");
}

TEST_F(S3Protocol, LostReplyToCompleteCountsOnlyIfTheObjectIsOurs) {
  const std::string gone = ErrorReply(404, "NoSuchUpload");
  EXPECT_OK(PutInParts({kHangUp, gone, HttpReply(200, "", "x-amz-meta-sakia-upload: TOKEN\r\n")}));
  EXPECT_FALSE(PutInParts({kHangUp, gone, kStored, gone}).ok());
  EXPECT_FALSE(PutInParts({kHangUp, gone, HttpReply(404, ""), gone}).ok());
  EXPECT_THAT(PutInParts({kHangUp, gone, HttpReply(403, ""), gone}),
              FailsWith(ErrorKind::kTemporary, "outcome is unknown"));
}

TEST_F(S3Protocol, UploadThatAConflictDestroysIsATemporaryFailure) {
  const std::string gone = ErrorReply(404, "NoSuchUpload");
  EXPECT_THAT(
      PutInParts({ErrorReply(409, "ConditionalRequestConflict"), gone, HttpReply(404, ""), gone}),
      FailsWith(ErrorKind::kTemporary, "no longer has this upload"));
}

TEST_F(S3Protocol, ConditionalPutThatMeetsItsOwnObjectHasSucceeded) {
  const auto put = [&](const std::string& reply_to_head) {
    replies = {kHangUp, ErrorReply(409, "ConditionalRequestConflict"),
               ErrorReply(412, "PreconditionFailed"), reply_to_head};
    return PutText(*s3::OpenStore(settings, ""), "k", "text", {.if_exists = IfExists::kRefuse});
  };
  EXPECT_OK(put(HttpReply(200, "", "x-amz-meta-sakia-upload: TOKEN\r\n")));
  EXPECT_THAT(put(kStored), FailsWith(ErrorKind::kAlreadyExists, "412"));
  EXPECT_EQ(server.Requests().at(0).Header("if-none-match"), "*");
}

}  // namespace
}  // namespace sakia::test
