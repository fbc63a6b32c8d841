#include "sakia/config.h"

#include <arrow/util/string.h>
#include <nlohmann/json.hpp>

#include "base/json_file.h"
#include "sakia/error.h"
#include "singer/schema/validator.h"

namespace sakia {
namespace {

using Json = nlohmann::json;

/// The settings of every target.
constexpr std::string_view kCommonProperties = R"({
  "add_record_metadata": {
    "type": ["boolean", "null"], "default": false,
    "description": "Adds the seven _sdc columns to each record."},
  "validate_records": {
    "type": ["boolean", "null"], "default": true,
    "description": "Checks each record against its stream's schema."},
  "process_activate_version_messages": {
    "type": ["boolean", "null"], "default": true,
    "description": "Passes ACTIVATE_VERSION messages to the sinks."},
  "max_memory_mb": {
    "type": ["integer", "null"], "default": 96, "minimum": 1, "maximum": 1000000000,
    "description": "When open batches hold this many MiB of input in all, the largest closes."},
  "batch_size_rows": {
    "type": ["integer", "null"], "minimum": 0,
    "description": "Records per batch, unless the target's own setting says otherwise."},
  "load_method": {
    "type": ["string", "null"], "default": "append-only",
    "enum": ["append-only", "upsert", "overwrite"],
    "description": "How records join those that are already stored."},
  "stream_maps": {"type": ["object", "null"], "description": "Not supported."},
  "flattening_enabled": {"type": ["boolean", "null"], "description": "Not supported."},
  "flattening_max_depth": {"type": ["integer", "null"], "description": "Not supported."}
})";

Json WithoutNulls(const Json& settings) {
  if (!settings.is_object()) return settings;
  Json kept = Json::object();
  for (const auto& [name, value] : settings.items()) {
    if (!value.is_null()) kept[name] = WithoutNulls(value);
  }
  return kept;
}

const Json* Member(const Json* object, std::string_view name) {
  if (!object) return nullptr;
  const auto found = object->find(name);
  return found == object->end() ? nullptr : &*found;
}

}  // namespace

class Config::Impl {
 public:
  static arrow::Result<Config> Make(Json settings, std::string_view schema_text) {
    ARROW_ASSIGN_OR_RAISE(Json schema,
                          ParseJsonObject(std::string(schema_text), "the settings schema"));
    Json properties = Json::parse(kCommonProperties);
    properties.update(schema.value("properties", Json::object()));
    schema["properties"] = std::move(properties);

    ARROW_ASSIGN_OR_RAISE(JsonDocument schema_document, ParseJsonDocument(schema.dump()));
    ARROW_ASSIGN_OR_RAISE(const Validator validator, Validator::Make(std::move(schema_document)));
    ARROW_ASSIGN_OR_RAISE(const JsonDocument given,
                          ParseJsonDocument(WithoutNulls(settings).dump()));
    if (const std::optional<Violation> violation = validator.Check(*given)) {
      return Error(ErrorKind::kConfig, "the setting '", violation->field, "' ", violation->reason);
    }
    Config config(std::make_shared<Impl>(std::move(settings), std::move(schema)));
    ARROW_RETURN_NOT_OK(RefuseUnsupported(config));
    return config;
  }

  Impl(Json settings, Json schema) : settings_(std::move(settings)), schema_(std::move(schema)) {}

  /// Null if the setting is absent.
  const Json* Given(std::string_view path) const {
    const Json* value = &settings_;
    for (const std::string_view name : arrow::internal::SplitString(path, '.')) {
      value = Member(value, name);
    }
    return value;
  }

  /// The given value, else the default, else JSON's null.
  Json Effective(std::string_view path) const {
    if (const Json* given = Given(path); given && !given->is_null()) return *given;
    const Json* schema = &schema_;
    for (const std::string_view name : arrow::internal::SplitString(path, '.')) {
      schema = Member(Member(schema, "properties"), name);
    }
    const Json* fallback = Member(schema, "default");
    return fallback ? *fallback : Json();
  }

 private:
  /// Ignoring these would store other data than the user asked for, such as a hidden property.
  static arrow::Status RefuseUnsupported(const Config& config) {
    if (config.Has("stream_maps")) {
      return Error(ErrorKind::kConfig, "the setting 'stream_maps' is not supported");
    }
    if (!config.Boolean("flattening_enabled")) return arrow::Status::OK();
    const std::optional<int64_t> depth = config.Integer("flattening_max_depth");
    if (depth == 0) return arrow::Status::OK();
    return Error(ErrorKind::kConfig, "the setting 'flattening_enabled' is not supported",
                 depth ? "" : ", and it lacks 'flattening_max_depth'");
  }

  const Json settings_;
  const Json schema_;
};

arrow::Result<Config> Config::FromJson(std::string_view json, std::string_view schema) {
  ARROW_ASSIGN_OR_RAISE(Json settings, ParseJsonObject(std::string(json), "the configuration"));
  return Impl::Make(std::move(settings), schema);
}

arrow::Result<Config> Config::FromFiles(const std::vector<std::filesystem::path>& files,
                                        std::string_view schema) {
  Json settings = Json::object();
  for (const std::filesystem::path& file : files) {
    ARROW_ASSIGN_OR_RAISE(const Json more, ReadJsonObject(file));
    settings.update(more);
  }
  return Impl::Make(std::move(settings), schema);
}

bool Config::Has(std::string_view path) const {
  const Json* given = impl_->Given(path);
  return given && !given->empty();
}

bool Config::Boolean(std::string_view path) const {
  const Json* given = impl_->Given(path);
  return (given ? *given : impl_->Effective(path)) == Json(true);
}

std::optional<int64_t> Config::Integer(std::string_view path) const {
  const Json value = impl_->Effective(path);
  if (!value.is_number()) return std::nullopt;
  // A count too large for 64 bits means "no limit" as well as the largest that fits.
  if (value.get<double>() >= 0x1p63) return INT64_MAX;
  return value.get<double>() <= -0x1p63 ? INT64_MIN : value.get<int64_t>();
}

std::optional<double> Config::Number(std::string_view path) const {
  const Json value = impl_->Effective(path);
  return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

std::string Config::String(std::string_view path) const {
  const Json value = impl_->Effective(path);
  return value.is_string() ? value.get<std::string>() : "";
}

std::vector<std::string> Config::Strings(std::string_view path) const {
  std::vector<std::string> strings;
  for (const Json& item : impl_->Effective(path)) {
    if (item.is_string()) strings.push_back(item);
  }
  return strings;
}

std::map<std::string, std::string> Config::Members(std::string_view path) const {
  std::map<std::string, std::string> members;
  const Json object = impl_->Effective(path);
  for (const auto& [name, value] : object.items()) {
    if (value.is_string()) members[name] = value;
  }
  return members;
}

}  // namespace sakia
