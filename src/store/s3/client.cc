#include "store/s3/client.h"

#include "store/s3/errors.h"
#include "store/s3/signer.h"

namespace sakia::s3 {
namespace {

constexpr int kSlowTimeoutFactor = 10;

}  // namespace

Client::Client(const Settings& settings)
    : settings_(settings), credentials_(settings), http_(settings.ca_file) {}

arrow::Result<Reply> Client::Send(const Request& request) {
  HttpRequest http{
      .method = request.method,
      .url = settings_.bucket_url + "/" + Escape(request.key, "/"),
      .headers = request.headers,
      .body = request.body,
      .into = request.into,
      .stall_timeout = settings_.stall_timeout * (request.slow ? kSlowTimeoutFactor : 1)};
  if (!request.query.empty()) http.url += "?" + EncodeFields(request.query);
  if (settings_.requester_pays) http.headers["x-amz-request-payer"] = "requester";
  Keys keys;
  if (!settings_.anonymous) {
    ARROW_ASSIGN_OR_RAISE(keys, credentials_.Current());
    ARROW_RETURN_NOT_OK(Sign(http, keys, settings_.region));
  }
  // A proxy may change this header, so it is not signed.
  if (request.ask_first) http.headers["expect"] = "100-continue";

  ARROW_ASSIGN_OR_RAISE(Reply reply, http_.Send(http, settings_.bucket_url));
  ARROW_RETURN_NOT_OK(CheckReply(settings_, keys, request, reply));
  return reply;
}

}  // namespace sakia::s3
