// `--version` and `--about`.

#include <algorithm>
#include <string>

#include "sakia/cli.h"
#include "singer/settings/schema.h"

namespace sakia {
namespace {

std::string Cell(const Settings* value) {
  if (!value) return "None";
  std::string cell;
  for (const char letter : value->is_string() ? value->get<std::string>() : value->dump()) {
    if (letter == '|') cell += '\\';
    cell += letter == '\n' ? ' ' : letter;
  }
  return cell;
}

std::string Meaning(const Settings& property) {
  const Settings* description = MemberOf(&property, "description");
  std::string text = description ? Cell(description) : "";
  if (const Settings* choices = MemberOf(&property, "enum")) {
    std::string_view separator = text.empty() ? "One of " : " One of ";
    for (const Settings& choice : *choices) {
      text.append(std::exchange(separator, ", ")).append('`' + Cell(&choice) + '`');
    }
    text += '.';
  }
  return text;
}

/// The rows of the settings in `schema` go to `table`, and those within them to `nested`.
void AddRows(const Settings& schema, const std::string& path, std::string& table,
             std::string& nested) {
  const auto required = schema.value("required", std::vector<std::string>());
  for (const auto& [name, property] : PropertiesOf(schema).items()) {
    const bool is_required = std::ranges::count(required, name) > 0;
    table.append("| ").append(path).append(name).append(is_required ? " | True | " : " | False | ");
    table += Cell(MemberOf(&property, "default")) + " | " + Meaning(property) + " |\n";
    if (property.is_object()) AddRows(property, path + name + '.', nested, nested);
  }
}

std::string Markdown(const TargetDefinition& definition, const Settings& schema) {
  const std::string header = "| Setting | Required | Default | Description |\n|---|---|---|---|\n";
  std::string text = "# `" + definition.name + "`\n\n" + definition.description;
  text += "\n\n## Capabilities\n\n";
  for (const std::string& capability : definition.capabilities) text += "* `" + capability + "`\n";
  text += "\n## Settings\n\n" + header;
  std::string nested;
  AddRows(schema, "", text, nested);
  return text + "\n## Nested settings\n\n" + header + nested;
}

}  // namespace

std::string VersionText(const TargetDefinition& definition) {
  return definition.name + " v" + definition.version + ", Sakia v" SAKIA_VERSION;
}

arrow::Result<std::string> AboutText(const TargetDefinition& definition, AboutFormat format) {
  ARROW_ASSIGN_OR_RAISE(const Settings schema, FullSettingsSchema(definition.settings_schema));
  if (format == AboutFormat::kMarkdown) return Markdown(definition, schema);
  if (format == AboutFormat::kJson) {
    const Settings about = {{"name", definition.name},
                            {"description", definition.description},
                            {"version", definition.version},
                            {"sdk_version", SAKIA_VERSION},
                            {"supported_python_versions", Settings::array()},
                            {"capabilities", definition.capabilities},
                            {"settings", schema}};
    return about.dump(2) + '\n';
  }
  return "Name: " + definition.name + "\nDescription: " + definition.description +
         "\nVersion: " + definition.version +
         "\nSDK Version: " SAKIA_VERSION "\nSupported Python Versions: []\nCapabilities: " +
         Settings(definition.capabilities).dump() + "\nSettings: " + schema.dump() + '\n';
}

}  // namespace sakia
