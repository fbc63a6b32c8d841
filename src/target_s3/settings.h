// The object target's settings, read and checked as a whole before any data moves.
#pragma once

#include <string>

#include <arrow/result.h>

#include "sakia/config.h"
#include "sakia/store.h"
#include "sakia/target.h"
#include "target_s3/keys.h"

namespace sakia {

struct ObjectSettings {
  static arrow::Result<ObjectSettings> Read(const Config& config);

  std::string location{};
  StoreOptions store{};
  FormatOptions format{};
  KeyOptions keys{};
  /// Each stream is one object, which only a complete run publishes.
  bool object_per_stream = false;
  SinkOptions sink{};
  TargetOptions target{};
};

}  // namespace sakia
