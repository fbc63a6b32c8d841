// The one interface to every place that holds objects.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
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

/// Where a request names its bucket.
enum class Addressing : uint8_t {
  kAuto,  ///< In the host on AWS; in the path at a custom endpoint.
  kPath,
  kHost,  ///< But in the path if the endpoint is an IP address.
};

/// How to reach and sign in to S3, and to Google's S3-compatible API.
/// An empty field is left to the AWS environment and profile.
struct S3Options {
  std::string region{};
  std::string endpoint{};  ///< A URL with a scheme.
  std::string profile{};
  std::string access_key_id{};
  std::string secret_access_key{};
  std::string session_token{};
  /// Assumed with the keys that would otherwise sign, and renewed before it expires.
  std::string role_arn{};
  std::string external_id{};
  std::string sts_endpoint{};
  Addressing addressing = Addressing::kAuto;
  Checksum checksum = Checksum::kAuto;
};

/// How to reach and sign in to Azure. An empty field is left to the `AZURE_*` environment.
struct AzureOptions {
  std::string connection_string{};
  std::string endpoint{};  ///< The account's URL, where there is no connection string.
};

struct StoreOptions {
  S3Options s3{};
  AzureOptions azure{};
  /// The first write creates the bucket if it is missing.
  bool create_bucket = false;
  /// The size of a part, and of the largest object that goes in one request: 5 MiB to 5 GiB.
  int64_t part_bytes = 16 << 20;
  /// Over all of the store's writers.
  int parts_in_flight = 4;
  /// A request on it ends all retries at once. Failed uploads are still aborted.
  std::stop_token stop{};
};

enum class IfExists : uint8_t {
  kReplace,
  kRefuse,  ///< `Close()` fails with `ErrorKind::kAlreadyExists`. The store itself decides.
};

struct WriteOptions {
  std::string content_type = "application/octet-stream";
  IfExists if_exists = IfExists::kReplace;
  /// Such as `STANDARD_IA`, `NEARLINE` or `Cool`, in any case. Empty for the bucket's default.
  std::string storage_class{};
  /// In ASCII. A local folder keeps neither this, nor the class, nor the content type.
  std::map<std::string, std::string> metadata{};
  /// `AES256`, `aws:kms` or `aws:kms:dsse`; for S3 alone. A key id alone implies `aws:kms`.
  std::string sse{};
  std::string sse_kms_key_id{};
  /// Where it is known, parts grow so that an object of this size fits.
  std::optional<int64_t> expected_bytes{};
};

/// One version of an object. `Store::Url(key)` is its full location.
struct ObjectInfo {
  std::string key{};  ///< Relative to the location that the store was opened with.
  int64_t size = 0;
  /// Opaque, and without quotes. For a local file, its modification time in nanoseconds.
  std::string etag{};
  /// S3 gives milliseconds in a listing but whole seconds to `Stat`, so do not compare the two.
  std::chrono::sys_time<std::chrono::milliseconds> modified{};
  /// Only from a listing of one level. `key` then ends in a slash, and no other field is set.
  bool is_folder = false;
};

struct ListOptions {
  /// How the keys start: `a/b` matches `a/b`, `a/bc` and `a/b/c`.
  std::string prefix{};
  /// If false, the keys that have a slash after the prefix are reported as their folder.
  bool recursive = true;
};

/// A failure ends the listing, which returns it unchanged.
using ObjectVisitor = std::function<arrow::Status(ObjectInfo)>;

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

  /// Visits each match in the byte order of the keys, on this thread, holding one page or folder
  /// at a time. A missing folder is empty; a missing bucket is `ErrorKind::kNotFound`. The markers
  /// with which some tools stand in for folders are objects like any other; their key may be empty.
  virtual arrow::Status List(const ListOptions& options, const ObjectVisitor& visit) = 0;

  /// The current version. A missing object is `ErrorKind::kNotFound`.
  virtual arrow::Result<ObjectInfo> Stat(const std::string& key) = 0;

  /// Fills `bytes` from `offset` on, which must lie within `object.size`. It fails if the object is
  /// no longer that version. A reply that is cut short is resumed.
  virtual arrow::Status ReadInto(const ObjectInfo& object, int64_t offset,
                                 std::span<uint8_t> bytes) = 0;

  /// As `ReadInto`, but a range that passes the end of the object is cut there.
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(const ObjectInfo& object, int64_t offset,
                                                     int64_t length);
  /// The whole of that version, in one request.
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(const ObjectInfo& object);
  /// The whole of the current version: `Stat`, then `Read`.
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(const std::string& key);

  /// The location of `key`, for messages. It holds no secret.
  virtual std::string Url(std::string_view key) const = 0;
};

/// Opens `s3://bucket/prefix`, `az://container/prefix`, `gs://bucket/prefix`, `file:///folder` or a
/// plain path. Sends no request.
arrow::Result<std::shared_ptr<Store>> OpenStore(std::string_view location,
                                                const StoreOptions& options);

/// What `Store::Create` would say of `options` at that location, so that a program can fail before
/// it moves any data.
arrow::Status CheckWriteOptions(std::string_view location, const WriteOptions& options);

/// A file whose every read is one `Store::ReadInto`, with no buffering. `ReadAt` is safe on any
/// thread.
std::shared_ptr<arrow::io::RandomAccessFile> OpenObject(std::shared_ptr<Store> store,
                                                        ObjectInfo object);

/// Refuses, for writing, a key that some store would read as another: one with an empty, `.` or
/// `..` part, a NUL, or over 1,024 bytes.
arrow::Status CheckKey(std::string_view key);

}  // namespace sakia
