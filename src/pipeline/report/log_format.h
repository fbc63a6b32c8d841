// The log, as Pramen's flag and variable choose it.
#pragma once

#include <cstdint>

namespace sakia::pipeline {

enum class LogFormat : uint8_t { kPretty, kJson, kSilent };

/// The level comes from `LOGLEVEL`, else from `RUST_LOG`. In JSON, each `key=value` that ends a
/// message becomes a field.
void StartLog(LogFormat format);

}  // namespace sakia::pipeline
