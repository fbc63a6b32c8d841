#include "store/s3/http.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>
#include <cstring>

#include <arrow/util/string.h>
#include <curl/curl.h>

#include "sakia/error.h"

namespace sakia::s3 {
namespace {

constexpr long kConnectTimeoutSeconds = 10;
constexpr long kMinBufferBytes = 16L << 10;
constexpr long kMaxBufferBytes = 512L << 10;
/// For replies that are not an object. A page of 1,000 of the longest keys takes 4 MiB.
constexpr size_t kMaxReplyBytes = 64 << 20;

/// The state of one request, and the functions through which curl moves its bytes.
struct Transfer {
  static size_t Upload(char* out, size_t /*one*/, size_t room, Transfer* self) {
    return self->unsent.Read({reinterpret_cast<uint8_t*>(out), room});
  }

  /// curl starts over when a reused connection turns out to be closed.
  static int Rewind(Transfer* self, curl_off_t offset, int origin) {
    if (offset != 0 || origin != SEEK_SET) return CURL_SEEKFUNC_CANTSEEK;
    self->unsent = BodyReader(self->request.body);
    return CURL_SEEKFUNC_OK;
  }

  /// If the first sending of a POST or a conditional PUT worked, a second is refused. So the caller
  /// must learn that there was a first, and curl may not repeat those by itself.
  static int BeforeSending(Transfer* self, char* /*ip*/, char* /*own_ip*/, int /*port*/,
                           int /*own_port*/) {
    const HttpRequest& request = self->request;
    const bool repeatable = request.method != Method::kPost &&
                            !request.headers.contains(kIfNoneMatch) &&
                            !request.headers.contains(kIfGenerationMatch);
    return std::exchange(self->sent, true) && !repeatable ? CURL_PREREQFUNC_ABORT
                                                          : CURL_PREREQFUNC_OK;
  }

  static size_t Header(char* data, size_t /*one*/, size_t size, Transfer* self) {
    const std::string_view line(data, size);
    if (line.starts_with("HTTP/")) {
      self->reply.headers.clear();  // Those of a proxy, or of "100 Continue".
      long status = 0;
      curl_easy_getinfo(self->curl, CURLINFO_RESPONSE_CODE, &status);
      self->reply.status = static_cast<int>(status);
    } else if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
      const size_t start = std::min(line.find_first_not_of(" \t", colon + 1), size);
      const std::string_view value = line.substr(start);
      self->reply.headers[arrow::internal::AsciiToLower(line.substr(0, colon))] =
          value.substr(0, value.find_last_not_of(" \t\r\n") + 1);
    }
    return size;
  }

  static size_t Download(char* data, size_t /*one*/, size_t size, Transfer* self) {
    Reply& reply = self->reply;
    if (self->request.into.empty() || reply.status / 100 != 2) {
      reply.body.append(data, size);
      return reply.body.size() > kMaxReplyBytes ? 0 : size;
    }
    const size_t count = std::min(size, self->request.into.size() - reply.filled);
    std::memcpy(self->request.into.data() + reply.filled, data, count);
    reply.filled += count;
    return count;
  }

  static int Progress(Transfer* self, curl_off_t /*to_get*/, curl_off_t /*got*/,
                      curl_off_t /*to_send*/, curl_off_t /*sent*/) {
    return self->request.stop.stop_requested() ? 1 : 0;
  }

  CURL* curl;
  const HttpRequest& request;
  Reply reply{};
  BodyReader unsent{request.body};
  bool sent = false;
};

using HeaderList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

HeaderList ListOf(const Fields& headers) {
  // A name with only a colon stops curl from adding that header; a semicolon sends it empty.
  curl_slist* list = headers.contains("expect") ? nullptr : curl_slist_append(nullptr, "Expect:");
  for (const auto& [name, value] : headers) {
    std::string line = name;
    line.append(value.empty() ? ";" : ": ").append(value);
    list = curl_slist_append(list, line.c_str());
  }
  return {list, curl_slist_free_all};
}

/// Sets every option that differs between requests, so that none is left from the last.
void Prepare(Transfer& transfer, const HeaderList& headers) {
  CURL* curl = transfer.curl;
  const HttpRequest& request = transfer.request;
  const curl_off_t size = request.body ? request.body->size() : 0;
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
  if (request.method == Method::kHead) curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
  const bool has_body = request.method == Method::kPut || request.method == Method::kPost;
  if (request.method != Method::kHead) curl_easy_setopt(curl, CURLOPT_UPLOAD, has_body ? 1L : 0L);
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, NameOf(request.method));
  curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, size);
  // curl allocates both buffers for each request, so a small one asks for small ones.
  curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE,
                   std::clamp<long>(size, kMinBufferBytes, kMaxBufferBytes));
  curl_easy_setopt(curl, CURLOPT_BUFFERSIZE,
                   std::clamp<long>(std::ssize(request.into), kMinBufferBytes, kMaxBufferBytes));
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, static_cast<long>(request.stall_timeout.count()));
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, request.stop.stop_possible() ? 0L : 1L);
  for (const CURLoption option : {CURLOPT_READDATA, CURLOPT_SEEKDATA, CURLOPT_PREREQDATA,
                                  CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA}) {
    curl_easy_setopt(curl, option, &transfer);
  }
}

arrow::Status ConnectionError(CURLcode code, std::string_view server) {
  const char* cause =
      curl_easy_strerror(code == CURLE_ABORTED_BY_CALLBACK ? CURLE_GOT_NOTHING : code);
  if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE) {
    return arrow::Status::IOError("cannot verify the certificate of ", server,
                                  "; name its authority's file in AWS_CA_BUNDLE (", cause, ")");
  }
  return Error(ErrorKind::kTemporary, "no reply from ", server, " (", cause, ")");
}

}  // namespace

const char* NameOf(Method method) {
  constexpr std::array kNames = {"GET", "HEAD", "PUT", "POST", "DELETE"};
  return kNames[static_cast<size_t>(method)];
}

std::string Escape(std::string_view text, std::string_view keep) {
  constexpr std::string_view kMarks = "-._~";
  std::string escaped;
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    if ((byte < 128 && std::isalnum(byte) != 0) || kMarks.contains(c) || keep.contains(c)) {
      escaped += c;
    } else {
      escaped += '%' + arrow::HexEncode(&byte, 1);
    }
  }
  return escaped;
}

std::string EncodeFields(const Fields& fields) {
  std::string text;
  for (const auto& [name, value] : fields) {
    text += (text.empty() ? "" : "&") + Escape(name) + "=" + Escape(value);
  }
  return text;
}

arrow::Result<Reply> HttpClient::Send(const HttpRequest& request, std::string_view server) {
  Connection connection = TakeConnection();
  if (!connection) return arrow::Status::OutOfMemory("cannot start curl");
  Transfer transfer{connection.get(), request};
  const HeaderList headers = ListOf(request.headers);
  Prepare(transfer, headers);
  const CURLcode code = curl_easy_perform(connection.get());
  if (code == CURLE_OK) {
    std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(connection));
  } else if (request.stop.stop_requested()) {
    return arrow::Status::Cancelled("stopped waiting for ", server);
  } else if (transfer.reply.filled == 0) {
    return ConnectionError(code, server);
  }
  return std::move(transfer.reply);
}

HttpClient::Connection HttpClient::TakeConnection() {
  if (std::scoped_lock lock(mutex_); !idle_.empty()) {
    Connection connection = std::move(idle_.back());
    idle_.pop_back();
    return connection;
  }
  CURL* curl = curl_easy_init();
  curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "sakia");
  curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kConnectTimeoutSeconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_READFUNCTION, &Transfer::Upload);
  curl_easy_setopt(curl, CURLOPT_SEEKFUNCTION, &Transfer::Rewind);
  curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, &Transfer::BeforeSending);
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, &Transfer::Header);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, &Transfer::Download);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, &Transfer::Progress);
  authorities_.UseIn(curl);
  return {curl, curl_easy_cleanup};
}

}  // namespace sakia::s3
