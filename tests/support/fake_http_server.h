// An HTTP server on a free loopback port whose replies a test decides.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <sys/socket.h>
#include <unistd.h>

namespace sakia::test {

struct HttpRequest {
  std::string head;  ///< The request line and the headers, as sent.
  int connection;    ///< Counts from 1.

  std::string Line() const { return head.substr(0, head.find(" HTTP/")); }

  /// Empty if there is none. Case counts.
  std::string Header(const std::string& name) const {
    const size_t line = head.find("\r\n" + name + ": ");
    if (line == std::string::npos) return "";
    const size_t start = line + name.size() + 4;
    return head.substr(start, head.find('\r', start) - start);
  }
};

/// `headers` are whole lines.
inline std::string HttpReply(int status, const std::string& body, const std::string& headers = "") {
  return "HTTP/1.1 " + std::to_string(status) + " Fake\r\n" + headers +
         "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

class FakeHttpServer {
 public:
  /// Returns the bytes of the reply; none closes the connection. Calls come one at a time.
  using Handler = std::function<std::string(const HttpRequest&)>;

  explicit FakeHttpServer(Handler handler) : handler_(std::move(handler)) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof(address);
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    EXPECT_EQ(bind(listener_, generic, size), 0);
    EXPECT_EQ(listen(listener_, SOMAXCONN), 0);
    EXPECT_EQ(getsockname(listener_, generic, &size), 0);
    url_ = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
    acceptor_ = std::thread([this] { Accept(); });
  }

  ~FakeHttpServer() {
    shutdown(listener_, SHUT_RDWR);
    acceptor_.join();
    close(listener_);
    for (auto& [socket, thread] : connections_) {
      shutdown(socket, SHUT_RDWR);
      thread.join();
      close(socket);
    }
  }

  const std::string& url() const { return url_; }

  std::vector<HttpRequest> Requests() {
    std::scoped_lock lock(mutex_);
    return requests_;
  }

 private:
  void Accept() {
    for (int number = 1;; ++number) {
      const int socket = accept(listener_, nullptr, nullptr);
      if (socket < 0) return;
      connections_.emplace_back(socket, [this, socket, number] {
        while (ServeOne(socket, number)) {
        }
        shutdown(socket, SHUT_RDWR);
      });
    }
  }

  /// A request that asks before sending its body is answered without it.
  bool ServeOne(int socket, int connection) {
    HttpRequest request{.head = "", .connection = connection};
    for (char c = 0; !request.head.ends_with("\r\n\r\n"); request.head += c) {
      if (recv(socket, &c, 1, 0) != 1) return false;
    }
    size_t unread =
        request.Header("expect").empty() ? std::stoul("0" + request.Header("Content-Length")) : 0;
    for (std::array<char, 1 << 16> ignored{}; unread > 0;) {
      const ssize_t count = recv(socket, ignored.data(), std::min(unread, ignored.size()), 0);
      if (count <= 0) return false;
      unread -= count;
    }
    std::scoped_lock lock(mutex_);
    requests_.push_back(request);
    const std::string reply = handler_(request);
    return send(socket, reply.data(), reply.size(), MSG_NOSIGNAL) > 0 &&
           !reply.contains("Connection: close");
  }

  const Handler handler_;
  const int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::string url_;
  std::thread acceptor_;
  std::vector<std::pair<int, std::thread>> connections_;
  std::mutex mutex_;
  std::vector<HttpRequest> requests_;
};

}  // namespace sakia::test
