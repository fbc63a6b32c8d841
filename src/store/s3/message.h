// One S3 request and its reply.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "store/body.h"

namespace sakia::s3 {

/// Header names are in lower case.
using Fields = std::map<std::string, std::string>;

enum class Method : uint8_t { kGet, kHead, kPut, kPost, kDelete };

struct Request {
  Method method;
  std::string_view key;         ///< From the top of the bucket.
  std::string_view permission;  ///< The IAM action, for the message if access is denied.
  Fields query{};               ///< Not yet escaped.
  Fields headers{};
  const Body* body = nullptr;
  /// Lets the store refuse before the body is sent, at the cost of a round trip.
  bool ask_first = false;
  /// The store may work for minutes before it has a reply.
  bool slow = false;
};

struct Reply {
  int status = 0;
  Fields headers;
  std::string body;

  /// Empty if there is none.
  std::string Header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }
};

}  // namespace sakia::s3
