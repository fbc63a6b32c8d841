// One thread's working memory for changing records.
#pragma once

#include <string>
#include <vector>

#include "base/byte_buffer.h"
#include "expression/expression.h"
#include "format/json/arena.h"
#include "format/json/document.h"
#include "format/json/editor.h"

namespace sakia {

/// A changed record borrows from it until the next record is begun.
struct MapScratch {
  void Clear() {
    arena.Clear();
    workspace.Clear();
    documents.clear();
  }

  MemberLabel Label(std::string_view name) {
    const JsonValue string = arena.String(name);
    return {JsonKey::Of(string.text()), string.raw()};
  }

  /// An editor whose object is `record`, or else a copy of it.
  JsonEditor& Edit(const JsonValue& record) {
    if (flat.holds(record)) return flat;
    if (!mapped.holds(record)) mapped.Start(record);
    return mapped;
  }

  JsonEditor mapped;
  JsonEditor flat;
  JsonArena arena;
  Expression::Workspace workspace;
  std::vector<JsonDocument> documents;
  std::vector<const JsonValue*> results;
  ByteBuffer text;
};

}  // namespace sakia
