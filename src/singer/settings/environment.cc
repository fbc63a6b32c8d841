#include "singer/settings/environment.h"

#include <algorithm>
#include <set>
#include <vector>

#include <arrow/util/io_util.h>
#include <arrow/util/string.h>
#include <unistd.h>

#include "base/json_file.h"
#include "sakia/error.h"
#include "singer/settings/spelling.h"

namespace sakia {
namespace {

/// The first type that is not null.
std::string TypeOf(const Settings& schema) {
  if (const Settings* types = MemberOf(&schema, "type")) {
    for (const Settings& type : *types) {
      if (type.is_string() && type != "null") return type;
    }
  }
  return "string";
}

/// Null for an empty text, but for a string.
arrow::Result<Settings> ParseVariable(const std::string& text, const std::string& type) {
  if (type == "string") return Settings(text);
  const std::string word = arrow::internal::AsciiToLower(arrow::internal::TrimString(text));
  if (word.empty()) return Settings();
  if (type == "boolean") {
    if (std::set<std::string>{"true", "1", "yes", "on"}.contains(word)) return Settings(true);
    if (std::set<std::string>{"false", "0", "no", "off"}.contains(word)) return Settings(false);
    return arrow::Status::Invalid("true or false");
  }
  if (type == "array" && !word.starts_with('[')) {
    Settings items = Settings::array();
    for (const std::string_view item : arrow::internal::SplitString(text, ',')) {
      items.push_back(arrow::internal::TrimString(std::string(item)));
    }
    return items;
  }
  if (auto value = ParseJson(text, "it"); value.ok()) return value;
  return arrow::Status::Invalid(type == "object" || type == "array" ? "valid JSON" : "a number");
}

/// Adds the name of each variable that it looks for to `known`.
arrow::Status Apply(const std::string& prefix, const Settings& schema, Settings& settings,
                    std::vector<std::string>& known) {
  for (const auto& [name, property] : PropertiesOf(schema).items()) {
    const std::string variable = known.emplace_back(prefix + '_' + VariableName(name));
    Settings value = settings.is_object() ? settings.value(name, Settings()) : Settings();
    if (const auto text = arrow::internal::GetEnvVar(variable); text.ok()) {
      auto parsed = ParseVariable(*text, TypeOf(property));
      if (!parsed.ok()) {
        return Error(ErrorKind::kConfig, "the variable ", variable, " must be ",
                     parsed.status().message());
      }
      if (!parsed->is_null()) value = *std::move(parsed);
    }
    ARROW_RETURN_NOT_OK(Apply(variable, property, value, known));
    // What is no object is left for validation to name.
    if (!value.is_null() && (settings.is_object() || settings.is_null())) settings[name] = value;
  }
  return arrow::Status::OK();
}

}  // namespace

std::string VariableName(std::string_view name) {
  std::string variable = arrow::internal::AsciiToUpper(name);
  std::ranges::replace(variable, '-', '_');
  return variable;
}

arrow::Status ApplyEnvironment(const std::string& prefix, const Settings& schema,
                               Settings& settings) {
  std::vector<std::string> known = {prefix + "_LOGLEVEL"};
  ARROW_RETURN_NOT_OK(Apply(prefix, schema, settings, known));
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    if (name.starts_with(prefix + '_')) WarnIfMisspelled("variable", name, known);
  }
  return arrow::Status::OK();
}

}  // namespace sakia
