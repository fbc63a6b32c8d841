// An S3 endpoint that gives a test's replies in order.
#pragma once

#include <chrono>
#include <deque>
#include <string>

#include "store/s3/settings.h"
#include "support/environment.h"
#include "support/fake_http_server.h"
#include "support/objects.h"
#include "support/status.h"

namespace sakia::test {

inline std::string ErrorReply(int status, const std::string& code,
                              const std::string& message = "no", const std::string& headers = "") {
  return HttpReply(status,
                   "<Error><Code>" + code + "</Code><Message>" + message + "</Message></Error>",
                   headers);
}

class ScriptedS3 : public testing::Test {
 protected:
  void SetUp() override {
    environment.IsolateFromAws();
    ASSERT_OK_AND_ASSIGN(settings, s3::ResolveSettings("lake", {.endpoint = server.url(),
                                                                .access_key_id = "hunter-id",
                                                                .secret_access_key = "hunter-key",
                                                                .session_token = "hunter-token"}));
    settings.retry = {.max_attempts = 3, .first_pause = std::chrono::milliseconds(1)};
  }

  /// Puts the last upload's token in place of "TOKEN".
  std::string NextReply(const HttpRequest& request) {
    if (std::string sent = request.Header("x-amz-meta-sakia-upload"); !sent.empty()) token = sent;
    if (replies.empty()) return ErrorReply(400, "Unexpected");
    std::string reply = replies.front();
    replies.pop_front();
    if (const size_t at = reply.find("TOKEN"); at != std::string::npos) reply.replace(at, 5, token);
    return reply;
  }

  ScopedEnvironment environment;
  s3::Settings settings;
  std::deque<std::string> replies;
  std::string token;
  FakeHttpServer server{[this](const HttpRequest& request) { return NextReply(request); }};
};

}  // namespace sakia::test
