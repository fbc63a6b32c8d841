#include "sakia/config.h"

#include <arrow/util/string.h>

#include "base/json_file.h"
#include "sakia/error.h"
#include "singer/schema/validator.h"
#include "singer/settings/dotenv.h"
#include "singer/settings/environment.h"
#include "singer/settings/schema.h"
#include "singer/settings/spelling.h"

namespace sakia {
namespace {

Settings WithoutNulls(const Settings& settings) {
  if (!settings.is_object()) return settings;
  Settings kept = Settings::object();
  for (const auto& [name, value] : settings.items()) {
    if (!value.is_null()) kept[name] = WithoutNulls(value);
  }
  return kept;
}

arrow::Result<Settings> Gather(const ConfigSources& sources, const Settings& schema) {
  Settings settings = Settings::object();
  for (const std::filesystem::path& file : sources.files) {
    ARROW_ASSIGN_OR_RAISE(const Settings more, ReadJsonObject(file));
    settings.update(more);
  }
  if (!sources.json.empty()) {
    ARROW_ASSIGN_OR_RAISE(const Settings more, ParseJsonObject(sources.json, "the configuration"));
    settings.update(more);
  }
  if (!sources.environment_of.empty()) {
    ARROW_RETURN_NOT_OK(LoadDotEnv(".env"));
    ARROW_RETURN_NOT_OK(ApplyEnvironment(VariableName(sources.environment_of), schema, settings));
  }
  return settings;
}

void WarnOfMisspellings(const Settings& settings, const Settings& schema) {
  if (!settings.is_object()) return;
  const Settings& properties = PropertiesOf(schema);
  std::vector<std::string> known;
  for (const auto& property : properties.items()) known.push_back(property.key());
  for (const auto& [name, value] : settings.items()) {
    WarnIfMisspelled("setting", name, known);
    if (const Settings* inner = MemberOf(&properties, name)) WarnOfMisspellings(value, *inner);
  }
}

arrow::Status Validate(const Settings& settings, const Settings& schema) {
  ARROW_ASSIGN_OR_RAISE(JsonDocument schema_document, ParseJsonDocument(schema.dump()));
  ARROW_ASSIGN_OR_RAISE(const Validator validator, Validator::Make(std::move(schema_document)));
  // A variable can hold bytes that are not UTF-8.
  ARROW_ASSIGN_OR_RAISE(const JsonDocument given,
                        ParseJsonDocument(WithoutNulls(settings).dump(
                            -1, ' ', false, Settings::error_handler_t::replace)));
  const std::optional<Violation> violation = validator.Check(*given);
  if (!violation) return arrow::Status::OK();
  return Error(ErrorKind::kConfig, "the setting '", violation->field, "' ", violation->reason);
}

}  // namespace

class Config::Impl {
 public:
  Impl(Settings settings, Settings schema)
      : settings_(std::move(settings)), schema_(std::move(schema)) {}

  /// Null if the setting is absent.
  const Settings* Given(std::string_view path) const {
    const Settings* value = &settings_;
    for (const std::string_view name : arrow::internal::SplitString(path, '.')) {
      value = MemberOf(value, name);
    }
    return value;
  }

  /// The given value, else the default, else JSON's null.
  Settings Effective(std::string_view path) const {
    if (const Settings* given = Given(path); given && !given->is_null()) return *given;
    const Settings* schema = &schema_;
    for (const std::string_view name : arrow::internal::SplitString(path, '.')) {
      schema = MemberOf(MemberOf(schema, "properties"), name);
    }
    const Settings* fallback = MemberOf(schema, "default");
    return fallback ? *fallback : Settings();
  }

 private:
  const Settings settings_;
  const Settings schema_;
};

arrow::Result<Config> Config::Load(const ConfigSources& sources, std::string_view schema) {
  ARROW_ASSIGN_OR_RAISE(Settings full_schema, FullSettingsSchema(schema));
  ARROW_ASSIGN_OR_RAISE(Settings settings, Gather(sources, full_schema));
  WarnOfMisspellings(settings, full_schema);
  if (sources.validate) ARROW_RETURN_NOT_OK(Validate(settings, full_schema));
  return Config(std::make_shared<Impl>(std::move(settings), std::move(full_schema)));
}

bool Config::Has(std::string_view path) const {
  const Settings* given = impl_->Given(path);
  return given != nullptr && !given->empty();
}

bool Config::Boolean(std::string_view path) const {
  const Settings* given = impl_->Given(path);
  return (given ? *given : impl_->Effective(path)) == Settings(true);
}

std::optional<int64_t> Config::Integer(std::string_view path) const {
  const Settings value = impl_->Effective(path);
  if (!value.is_number()) return std::nullopt;
  // A count too large for 64 bits means "no limit" as well as the largest that fits.
  if (value.get<double>() >= 0x1p63) return INT64_MAX;
  return value.get<double>() <= -0x1p63 ? INT64_MIN : value.get<int64_t>();
}

std::optional<double> Config::Number(std::string_view path) const {
  const Settings value = impl_->Effective(path);
  return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

std::string Config::String(std::string_view path) const {
  const Settings value = impl_->Effective(path);
  return value.is_string() ? value.get<std::string>() : "";
}

std::vector<std::string> Config::Strings(std::string_view path) const {
  std::vector<std::string> strings;
  for (const Settings& item : impl_->Effective(path)) {
    if (item.is_string()) strings.push_back(item);
  }
  return strings;
}

std::map<std::string, std::string> Config::Members(std::string_view path) const {
  std::map<std::string, std::string> members;
  const Settings object = impl_->Effective(path);
  for (const auto& [name, value] : object.items()) {
    if (value.is_string()) members[name] = value;
  }
  return members;
}

std::string Config::Json(std::string_view path) const { return impl_->Effective(path).dump(); }

}  // namespace sakia
