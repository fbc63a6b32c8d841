// Configuration in JSON. Errors are `ErrorKind::kConfig`; they give the place and never quote the
// text, which may be a secret.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <arrow/result.h>
#include <nlohmann/json.hpp>

namespace sakia {

/// `source` names the text in errors.
arrow::Result<nlohmann::ordered_json> ParseJson(const std::string& text, std::string_view source);
arrow::Result<nlohmann::ordered_json> ParseJsonObject(const std::string& text,
                                                      std::string_view source);

/// The file that a `--config` flag names.
arrow::Result<nlohmann::ordered_json> ReadJsonObject(const std::filesystem::path& file);

}  // namespace sakia
