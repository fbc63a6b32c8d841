// The object target's settings, read and checked as a whole before any data moves.
#pragma once

#include <string>

#include <arrow/result.h>

#include "sakia/config.h"
#include "sakia/target.h"
#include "target_s3/keys.h"
#include "target_s3/store_settings.h"

namespace sakia {

struct ObjectSettings {
  /// JSON Schema text.
  static std::string Schema();
  static arrow::Result<ObjectSettings> Read(const Config& config);

  StoreSettings store{};
  FormatOptions format{};
  KeyOptions keys{};
  /// Each stream is one object, which only a complete run publishes.
  bool object_per_stream = false;
  SinkOptions sink{};
  TargetOptions target{};
};

}  // namespace sakia
