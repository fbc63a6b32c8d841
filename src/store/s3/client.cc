#include "store/s3/client.h"

#include "sakia/log.h"
#include "store/s3/address.h"
#include "store/s3/errors.h"
#include "store/s3/google_signer.h"
#include "store/s3/signer.h"

namespace sakia::s3 {
namespace {

constexpr int kSlowTimeoutFactor = 10;

}  // namespace

Client::Client(const Settings& settings)
    : settings_(settings),
      credentials_(settings),
      http_(settings.ca_file),
      place_{settings.region, settings.bucket_url} {}

arrow::Result<Reply> Client::Send(const Request& request) {
  std::unique_lock lock(mutex_);
  Place place = place_;
  lock.unlock();
  ARROW_ASSIGN_OR_RAISE(Keys keys, settings_.anonymous ? Keys() : credentials_.Current());
  ARROW_ASSIGN_OR_RAISE(Reply reply, Exchange(request, place, keys));
  if (MayBeWrongRegion(request, reply) && FollowRegion(reply, keys, place)) {
    ARROW_ASSIGN_OR_RAISE(reply, Exchange(request, place, keys));
  }
  if (MayBeExpiredKeys(request, reply) && credentials_.Replace(keys)) {
    ARROW_ASSIGN_OR_RAISE(keys, credentials_.Current());
    ARROW_ASSIGN_OR_RAISE(reply, Exchange(request, place, keys));
  }
  if (request.status) *request.status = reply.status;
  ARROW_RETURN_NOT_OK(CheckReply(settings_, keys, request, reply));
  return reply;
}

bool Client::FollowRegion(const Reply& reply, const Keys& keys, Place& place) {
  std::string region = RegionIn(reply);
  if (region.empty()) {
    // The bucket names its region even when it refuses this request.
    region = Exchange({Method::kHead, "", ""}, place, keys).Map(RegionIn).ValueOr("");
  }
  if (region.empty() || region == place.region) return false;
  if (!settings_.custom_endpoint) {
    const auto address = AddressOnAws(settings_, region);
    if (!address.ok()) return false;
    place.url = address->url;
  }
  place.region = region;
  std::scoped_lock lock(mutex_);
  if (std::exchange(place_, place).region != region) {
    Log(LogLevel::kInfo, "the bucket '" + settings_.bucket + "' is in " + region + "; going there");
  }
  return true;
}

arrow::Result<Reply> Client::Exchange(const Request& request, const Place& place,
                                      const Keys& keys) {
  HttpRequest http{
      .method = request.method,
      .url = place.url + "/" + Escape(request.key, "/"),
      .headers = request.headers,
      .body = request.body,
      .into = request.into,
      .stall_timeout = settings_.stall_timeout * (request.slow ? kSlowTimeoutFactor : 1),
      .stop = request.stop};
  if (!request.query.empty()) http.url += "?" + EncodeFields(request.query);
  if (settings_.requester_pays) http.headers["x-amz-request-payer"] = "requester";
  if (http.headers.contains(kIfGenerationMatch) && place.url.contains(".googleapis.com")) {
    SignForGoogle(http, keys, place.region);
  } else if (!settings_.anonymous) {
    ARROW_RETURN_NOT_OK(Sign(http, keys, place.region));
  }
  // A proxy may change this header, so it is not signed.
  if (request.ask_first) http.headers["expect"] = "100-continue";
  return http_.Send(http, place.url);
}

}  // namespace sakia::s3
