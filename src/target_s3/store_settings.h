// The object target's settings that say where objects go, and how to sign in there.
#pragma once

#include <string>
#include <string_view>

#include <arrow/result.h>

#include "sakia/config.h"
#include "sakia/store.h"

namespace sakia {

struct StoreSettings {
  /// Members of a JSON Schema's `properties`.
  static std::string_view SchemaProperties();
  static arrow::Result<StoreSettings> Read(const Config& config);

  std::string location{};
  StoreOptions options{};
  /// For data and rejects alike; each object sets its own content type.
  WriteOptions write{};
};

}  // namespace sakia
