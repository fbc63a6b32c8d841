// What a SCHEMA message says, and the streams that the settings make of it.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <arrow/result.h>

#include "sakia/target.h"
#include "singer/map/flattener.h"
#include "singer/map/stream_maps.h"

namespace sakia {

/// A SCHEMA message that is known to be well formed.
struct Declaration {
  static arrow::Result<std::shared_ptr<const Declaration>> Read(std::string_view line);

  /// Whether another SCHEMA message of this stream says the same.
  bool SameAs(const JsonValue& other_message) const;

  std::string stream;
  StreamShape shape;
};

/// One of the streams that come out of a declared one, as far as it does not depend on its sink.
struct OutputStream {
  static arrow::Result<OutputStream> Make(const Declaration& source, MappedStream mapped,
                                          StreamOptions options, const FlattenOptions& flatten);

  /// What the sink gets.
  const JsonDocument& final_schema() const {
    return flattener ? flattener->flat_schema() : shape.schema;
  }

  std::string source_name;
  MappedStream mapped;
  StreamOptions options;
  /// After the map, with any `_sdc` columns, and before flattening: what records are checked by.
  StreamShape shape;
  std::shared_ptr<const Flattener> flattener{};
};

}  // namespace sakia
