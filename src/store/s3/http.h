// HTTP over a pool of libcurl connections.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/result.h>

#include "store/body.h"
#include "store/s3/authorities.h"

namespace sakia::s3 {

/// Header names are in lower case.
using Fields = std::map<std::string, std::string>;

/// The headers of a write that must not replace an object, on S3 and at Google.
inline constexpr const char* kIfNoneMatch = "if-none-match";
inline constexpr const char* kIfGenerationMatch = "x-goog-if-generation-match";

/// From this size on, `Expect: 100-continue` is worth its round trip.
inline constexpr int64_t kMinAskFirstBytes = 64 << 10;

enum class Method : uint8_t { kGet, kHead, kPut, kPost, kDelete };

const char* NameOf(Method method);

struct HttpRequest {
  Method method;
  std::string url;  ///< Escaped, and with a path, which is sent exactly as it is.
  Fields headers{};
  const Body* body = nullptr;
  /// Takes the body of a successful reply in place of `Reply::body`, as far as it fits. A reply
  /// that is cut after its first byte then counts as a reply.
  std::span<uint8_t> into{};
  /// A request that moves no byte for this long has failed.
  std::chrono::seconds stall_timeout{};
  /// Ends the request within a second.
  std::stop_token stop{};

  std::string host() const { return url.substr(host_start(), path_start() - host_start()); }
  /// With the query.
  const char* path() const { return &url[path_start()]; }
  size_t host_start() const { return url.find("//") + 2; }
  size_t path_start() const { return url.find('/', host_start()); }
};

struct Reply {
  int status = 0;
  Fields headers;
  std::string body;
  size_t filled = 0;  ///< The bytes that went to `HttpRequest::into`.

  /// Empty if there is none.
  std::string Header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }
};

/// Percent-encodes all but letters, digits, `-._~` and the characters of `keep`.
std::string Escape(std::string_view text, std::string_view keep = "");

/// As a query string or a form: `a=1&b=2`.
std::string EncodeFields(const Fields& fields);

/// Opens a connection only when all others are busy. Safe on any thread.
class HttpClient {
 public:
  /// An empty `ca_file` means the machine's certificate authorities.
  explicit HttpClient(std::string ca_file) : authorities_(std::move(ca_file)) {}

  /// Fails only if no whole reply came: with `ErrorKind::kTemporary` if another attempt may work.
  /// `server` names the other side in that message.
  arrow::Result<Reply> Send(const HttpRequest& request, std::string_view server);

 private:
  using Connection = std::unique_ptr<void, void (*)(void*)>;
  Connection TakeConnection();

  Authorities authorities_;
  std::mutex mutex_;
  std::vector<Connection> idle_;
};

}  // namespace sakia::s3
