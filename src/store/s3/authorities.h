// The certificate authorities that a pool of connections trusts.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <utility>

struct x509_store_st;

namespace sakia::s3 {

/// Reads them once, when the first TLS connection opens. Left to itself, curl would parse and keep
/// them once per connection.
class Authorities {
 public:
  /// An empty `file` means the machine's own.
  explicit Authorities(std::string file) : file_(std::move(file)) {}

  /// `curl` is an easy handle that this outlives.
  void UseIn(void* curl);

 private:
  /// Null if they cannot be read.
  x509_store_st* Load();

  const std::string file_;
  std::once_flag loaded_;
  std::shared_ptr<x509_store_st> store_;
};

}  // namespace sakia::s3
