// Lifts the members of nested objects to the top level, in a schema and in its records.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "format/json/key_index.h"
#include "singer/map/flat_name.h"
#include "singer/map/scratch.h"

namespace sakia {

/// Safe on any thread.
class Flattener {
 public:
  /// `hidden` are flat names to leave out. It fails if two paths get one name.
  static arrow::Result<std::shared_ptr<const Flattener>> Make(
      const JsonValue& schema, FlattenOptions options, const std::vector<std::string>& hidden);

  const JsonDocument& flat_schema() const { return flat_schema_; }
  bool hides_any() const { return hidden_.size() > 0; }
  /// Whether the name is that of an object whose members were lifted. It is left only when null.
  bool IsLifted(const JsonKey& name) const { return lifted_.Find(name) != KeyIndex::kAbsent; }

  /// Makes the object of `scratch.flat`, and returns the member whose name it has twice, if any.
  const JsonValue* Apply(const JsonValue& record, bool keep_null_objects,
                         MapScratch& scratch) const;

 private:
  enum class Treatment : uint8_t { kLift, kAsJson, kAsItIs, kHide };
  /// What the schema says of one path.
  struct Node {
    MemberName flat_name;
    Treatment treatment = Treatment::kAsJson;
    std::vector<Node> children{};
    KeyIndex child_index{};
  };
  class SchemaWalk;
  class RecordWalk;

  FlattenOptions options_;
  Node root_{MemberName("")};
  KeyIndex hidden_;
  KeyIndex lifted_;
  JsonDocument flat_schema_;
};

}  // namespace sakia
