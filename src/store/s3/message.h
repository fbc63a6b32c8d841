// One S3 request, before it is addressed and signed.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "store/s3/http.h"

namespace sakia::s3 {

struct Request {
  Method method;
  std::string_view key;         ///< From the top of the bucket. Empty for the bucket itself.
  std::string_view permission;  ///< The IAM action, for the message if access is denied.
  Fields query{};               ///< Not yet escaped.
  Fields headers{};
  const Body* body = nullptr;
  /// Lets the store refuse before the body is sent, at the cost of a round trip.
  bool ask_first = false;
  /// The store may work for minutes before it has a reply.
  bool slow = false;
  std::span<uint8_t> into{};  ///< As in `HttpRequest`.
  std::stop_token stop{};     ///< As in `HttpRequest`.
  int* status = nullptr;      ///< If given, it gets the HTTP status of any reply.
};

}  // namespace sakia::s3
