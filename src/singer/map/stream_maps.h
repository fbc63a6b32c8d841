// The setting `stream_maps`: which streams come out of each one that goes in.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "sakia/config.h"
#include "singer/map/record_map.h"

namespace sakia {

struct MappedStream {
  std::string name;
  std::string entry{};                     ///< Its key in `stream_maps`, for messages.
  std::shared_ptr<const RecordMap> map{};  ///< Null if the records pass as they are.
};

/// Errors are `kBadStreamMap`.
class StreamMaps {
 public:
  /// Compiles every expression.
  static arrow::Result<StreamMaps> Read(const Config& config);

  /// The stream's own output, unless it is dropped, and then its copies.
  arrow::Result<std::vector<MappedStream>> OutputsOf(const std::string& stream) const;

 private:
  struct Entry {
    arrow::Result<MappedStream> OutputOf(const std::string& stream) const;

    std::string key;
    std::string source;  ///< A name or a pattern; the key, unless the entry makes a copy.
    std::shared_ptr<const RecordMap> map{};  ///< Null drops the stream.
    std::optional<std::string> alias{};
    std::optional<Expression> alias_expression{};
  };

  static arrow::Result<Entry> ReadEntry(const JsonValue& value, const JsonDocument& config);

  std::vector<Entry> entries_;
  bool drops_others_ = false;
};

/// Says which entry a fault is in.
arrow::Status InStreamMap(const std::string& entry, const arrow::Status& status);

}  // namespace sakia
