// The one interface to every place that holds objects.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <arrow/io/interfaces.h>
#include <arrow/result.h>
#include <arrow/status.h>

namespace sakia {

/// What S3 checks each request body against.
enum class Checksum : uint8_t {
  kAuto,  ///< CRC32C on AWS; elsewhere MD5, which every store accepts.
  kCrc32c,
  kMd5,
};

/// How to reach and sign in to S3. An empty field is left to the AWS environment and profile.
struct S3Options {
  std::string region{};
  std::string endpoint{};  ///< A URL with a scheme; addressed in path style.
  std::string profile{};
  std::string access_key_id{};
  std::string secret_access_key{};
  std::string session_token{};
  Checksum checksum = Checksum::kAuto;
};

struct StoreOptions {
  S3Options s3{};
};

struct WriteOptions {
  std::string content_type = "application/octet-stream";
};

/// Streams one object in bounded memory. Use it from one thread at a time.
///
/// `Close()` publishes the object and returns once it is durable; until then readers see none of
/// it, and an older object of that key stays. `Abort()`, a failed call and the destructor all
/// discard what was written. `Write(buffer)` may keep the buffer instead of copying it.
using ObjectWriter = arrow::io::OutputStream;

/// A bucket or a folder, from some prefix down. Safe on any thread.
class Store {
 public:
  virtual ~Store() = default;

  /// `key` is relative to the location that the store was opened with, and passes `CheckKey`.
  virtual arrow::Result<std::shared_ptr<ObjectWriter>> Create(const std::string& key,
                                                              const WriteOptions& options) = 0;

  /// The whole object. A missing one is `ErrorKind::kNotFound`.
  virtual arrow::Result<std::shared_ptr<arrow::Buffer>> Read(const std::string& key) = 0;

  /// The location of `key`, for messages. It holds no secret.
  virtual std::string Url(std::string_view key) const = 0;
};

/// Opens `s3://bucket/prefix`, `file:///folder` or a plain path. Sends no request.
arrow::Result<std::shared_ptr<Store>> OpenStore(std::string_view location,
                                                const StoreOptions& options);

/// Refuses a key that some store would read as another: one with an empty, `.` or `..` part, a
/// NUL, or over 1,024 bytes.
arrow::Status CheckKey(std::string_view key);

}  // namespace sakia
