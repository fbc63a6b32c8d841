// One entry of `stream_maps`: what it does to a stream's schema and to each record.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/result.h>

#include "format/json/key_index.h"
#include "singer/map/scratch.h"

namespace sakia {

/// A stream's schema and keys, before or after a change.
struct StreamShape {
  JsonDocument schema;  ///< Has an object as its `properties`.
  std::vector<std::string> key_properties;
};

/// Whether the value is one of the two ways in which a map says "drop it".
bool MeansDrop(const JsonValue& value);

/// Safe on any thread. A fault of the map is `kBadStreamMap`.
class RecordMap {
 public:
  struct Names {
    std::string_view stream;
    std::string_view source_stream;
  };

  /// `entry` is an object; its `__source__` and `__alias__` are the caller's business.
  static arrow::Result<RecordMap> Compile(const JsonValue& entry, const JsonDocument& config);

  arrow::Result<StreamShape> MapShape(const StreamShape& source) const;

  /// Null if the filter drops the record. `keys` are those of the mapped shape.
  arrow::Result<const JsonValue*> Apply(const JsonValue& record, const Names& names,
                                        const std::vector<MemberName>& keys,
                                        MapScratch& scratch) const;

  /// The names of the properties that it removes.
  std::vector<std::string> Removed() const;

 private:
  struct Property {
    MemberName name;
    std::string source{};
    std::optional<Expression> expression{};  ///< None removes the property.
  };

  arrow::Status ReadMember(const JsonValue& member, const JsonDocument& config);
  /// Makes `editor`'s object from `original`, with `values` for the properties; null removes one.
  void Rebuild(const JsonValue& original, const std::vector<MemberName>& keys,
               std::vector<const JsonValue*>& values, JsonEditor& editor) const;

  std::optional<Expression> filter_;
  std::optional<std::vector<std::string>> key_properties_;
  bool drops_others_ = false;
  std::vector<Property> properties_;
  KeyIndex property_index_;
};

}  // namespace sakia
