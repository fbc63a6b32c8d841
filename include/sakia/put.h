// Stores a text or a stream as one object: the writer behind `sakia put`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <arrow/io/interfaces.h>
#include <arrow/result.h>

#include "sakia/store.h"

namespace sakia {

/// Errors of its functions are `ErrorKind::kConfig`.
struct PutOptions {
  /// Sets `root` and `key` from a location, which is a folder if it ends in a slash.
  arrow::Status SetDestination(std::string_view location);

  /// Sets `root` and `key` from a writer configuration, and each other field that is still unset.
  arrow::Status ReadConfig(const std::string& json);
  arrow::Status ReadConfigFile(const std::filesystem::path& file);

  bool key_is_folder() const { return key.empty() || key.ends_with('/'); }

  std::string root{};  ///< A bucket's URL, or a local folder.
  /// Below `root`. If it is empty or ends in a slash, it is a folder that names are appended to.
  std::string key{};
  StoreOptions store{};
  /// An empty content type is taken from the record, or else from the key's extension.
  WriteOptions write{.content_type = ""};
};

struct TextRecord {
  std::string name{};  ///< Replaces a key that is not a folder.
  std::string value{};
  std::string content_type{};
};

/// Where an object goes, and as what.
struct Placement {
  std::string key;
  std::string url;
  std::string content_type;
};

/// An object is whole or absent: after any failure its upload is aborted. Safe on any thread.
class Putter {
 public:
  /// Checks the options. Sends no request.
  static arrow::Result<Putter> Make(PutOptions options);

  arrow::Result<Placement> Put(const TextRecord& record) const;

  /// Stores `stream` from its current position to its end, without seeking, and leaves it open.
  /// `name` is used only if the key is a folder.
  arrow::Result<Placement> Put(arrow::io::InputStream& stream, std::string_view name = "") const;

  // The two steps of `Put`. The first sends no request.
  arrow::Result<Placement> PlaceText(const TextRecord& record) const;
  arrow::Result<Placement> PlaceStream(std::string_view name) const;
  /// Returns the object's size. With `expected_bytes`, it may hold more than 10,000 usual parts.
  arrow::Result<int64_t> Write(const Placement& placement, arrow::io::InputStream& stream,
                               std::optional<int64_t> expected_bytes = std::nullopt) const;
  arrow::Result<int64_t> Write(const Placement& placement, std::string_view text) const;

 private:
  Putter(PutOptions options, std::shared_ptr<Store> store)
      : options_(std::move(options)), store_(std::move(store)) {}

  arrow::Result<Placement> Place(std::string key, const std::string& own_content_type) const;
  arrow::Status CheckAbsent(const Placement& placement) const;

  PutOptions options_;
  std::shared_ptr<Store> store_;
};

}  // namespace sakia
