#include "store/s3/assumed_role.h"

#include <algorithm>
#include <utility>

#include <arrow/util/value_parsing.h>

#include "sakia/error.h"
#include "sakia/log.h"
#include "store/environment.h"
#include "store/s3/errors.h"
#include "store/s3/signer.h"
#include "store/s3/xml.h"

namespace sakia::s3 {
namespace {

constexpr std::chrono::minutes kRenewAhead{15};
constexpr std::chrono::seconds kPauseAfterFailure{10};

std::string FormOf(const Role& role) {
  Fields form{
      {"Action", "AssumeRole"},
      {"Version", "2011-06-15"},
      {"RoleArn", role.arn},
      {"RoleSessionName", FirstSet({role.session_name, GetEnv("AWS_ROLE_SESSION_NAME"), "sakia"})},
      {"ExternalId", role.external_id},
      {"DurationSeconds", role.duration_seconds}};
  std::erase_if(form, [](const auto& field) { return field.second.empty(); });
  return EncodeFields(form);
}

}  // namespace

AssumedRole::AssumedRole(const Settings& settings, Role role, KeySource caller)
    : role_(std::move(role)),
      url_(settings.sts_url),
      region_(settings.region),
      stall_timeout_(settings.stall_timeout),
      caller_(std::move(caller)),
      http_(settings.ca_file) {}

arrow::Result<Keys> AssumedRole::Current() {
  const Clock::time_point asked_at = Clock::now();
  std::scoped_lock lock(mutex_);
  if (asked_at < renew_at_) return keys_;
  // Those who waited for another thread's failure share it.
  if (last_renewal_.ok() || asked_at >= last_renewal_at_) {
    last_renewal_ = InContext("cannot assume the role " + role_.arn, Renew());
    last_renewal_at_ = Clock::now();
  }
  if (last_renewal_.ok()) return keys_;
  if (Clock::now() >= expire_at_) return last_renewal_;
  Log(LogLevel::kWarning, last_renewal_.message() + "; going on with its earlier keys");
  renew_at_ = std::min(Clock::now() + kPauseAfterFailure, expire_at_);
  return keys_;
}

void AssumedRole::Forget(const Keys& keys) {
  std::scoped_lock lock(mutex_);
  if (keys.session_token == keys_.session_token) renew_at_ = expire_at_ = {};
}

arrow::Status AssumedRole::Renew() {
  ARROW_ASSIGN_OR_RAISE(const Keys caller, caller_());
  const std::string form = FormOf(role_);
  ARROW_ASSIGN_OR_RAISE(const Body body, Body::Of(form));
  HttpRequest request{.method = Method::kPost,
                      .url = url_,
                      .headers = {{"content-type", "application/x-www-form-urlencoded"}},
                      .body = &body,
                      .stall_timeout = stall_timeout_};
  ARROW_RETURN_NOT_OK(SignForSts(request, caller, region_, form));
  ARROW_ASSIGN_OR_RAISE(const Reply reply, http_.Send(request, url_));
  ARROW_RETURN_NOT_OK(CheckStsReply(caller, reply));

  Fields fields = XmlLeaves(reply.body);
  Keys keys{fields["AccessKeyId"], fields["SecretAccessKey"], fields["SessionToken"]};
  const std::string& expiry = fields["Expiration"];
  int64_t nanoseconds = 0;
  if (keys.id.empty() || keys.secret.empty() ||
      !arrow::internal::ParseTimestampISO8601(expiry.data(), expiry.size(), arrow::TimeUnit::NANO,
                                              &nanoseconds)) {
    return arrow::Status::IOError("the reply holds no keys; check that ", url_,
                                  " is an STS endpoint");
  }
  keys_ = std::move(keys);
  expire_at_ = Clock::time_point(std::chrono::nanoseconds(nanoseconds));
  renew_at_ = expire_at_ - std::min<Clock::duration>(kRenewAhead, (expire_at_ - Clock::now()) / 2);
  return arrow::Status::OK();
}

}  // namespace sakia::s3
