#include "pipeline/front/gojjam_settings.h"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

#include <arrow/util/string.h>

#include "pipeline/front/field.h"
#include "sakia/error.h"
#include "sakia/log.h"

namespace sakia::pipeline {
namespace {

using arrow::internal::AsciiToLower;

/// Gojjam's keys under `config`, and libpq's for the same.
constexpr auto kConnectionKeys = std::to_array<std::pair<const char*, const char*>>({
    {"host", "host"},
    {"port", "port"},
    {"database", "dbname"},
    {"user", "user"},
    {"password", "password"},
    {"sslmode", "sslmode"},
    {"sslrootcert", "sslrootcert"},
});

arrow::Result<SourcePlan> ReadSource(const Field& field, const std::string& name) {
  const std::string type = AsciiToLower(field["type"].Required().Text());
  const bool is_azure = type == "azure_blob_storage";
  if (type != "s3" && !is_azure) {
    return Error(ErrorKind::kConfig, "the source `", name, "` has the type `", type,
                 "`; of Gojjam's sources, Sakia reads `s3` and `azure_blob_storage`");
  }
  if (field["cursor"].present()) {
    return Error(ErrorKind::kConfig, "the source `", name,
                 "` has a `cursor`, which is for HTTP; remove it, since the ledger finds what is "
                 "new");
  }
  const char* const bucket_key = is_azure ? "container_name" : "bucket_name";
  const std::string bucket = field[bucket_key].Text();
  if (IsBlank(bucket) || bucket.find_first_of("/:@") != std::string::npos) {
    return Error(ErrorKind::kConfig, "the source `", name, "` needs a `", bucket_key,
                 "` that is the name alone, with no scheme and no folder");
  }
  SourcePlan source{.url = std::format("{}://{}/", is_azure ? "az" : "s3", bucket),
                    .listing = Listing::kRawPrefix,
                    .raw_prefix = field["root_folder"].Text(),
                    .format = Format::kJson,
                    .pandas_json = true};
  source.store.azure.connection_string = field["azure_blob_storage_connection_string"].Text();
  S3Options& s3 = source.store.s3;
  s3.region = field["region"].Text();
  s3.endpoint = field["endpoint"].Text();
  s3.access_key_id = field["aws_access_key_id"].Text();
  s3.secret_access_key = field["aws_secret_access_key"].Text();
  return source;
}

PostgresSink ReadConnection(const Field& config) {
  PostgresSink sink{.target = {.schema = config["schema"].Word("public"), .name = ""}};
  for (const auto& [key, keyword] : kConnectionKeys) {
    if (std::string value = config[key].Text(); !value.empty()) {
      sink.connection.keywords.emplace_back(keyword, std::move(value));
    }
  }
  return sink;
}

SinkPlan ReadSink(const Field& field) {
  SinkPlan sink{.id = field["name"].Required().Word(), .place = TerminalSink{}};
  const std::string type = AsciiToLower(field["type"].Required().Text());
  if (type == "terminal") return sink;
  if (type != "postgres") {
    field["type"].Breaks(
        std::format("the sink `{}` has the type `{}`; a Gojjam sink is `postgres` or `terminal`",
                    sink.id, type));
    return sink;
  }
  sink.place = ReadConnection(field["config"]);
  const Field write_mode = field["write_mode"];
  const std::string mode = AsciiToLower(write_mode.Text("overwrite"));
  if (mode != "append" && mode != "overwrite") write_mode.Breaks("must be APPEND or OVERWRITE");
  if (!write_mode.present()) {
    Log(LogLevel::kWarning,
        std::format("the sink `{}` has no write_mode, so each run replaces its tables' rows; write "
                    "OVERWRITE or APPEND",
                    sink.id));
  }
  sink.mode = mode == "append" ? SinkMode::kAppend : SinkMode::kOverwrite;
  sink.create = true;
  sink.add_columns = sink.mode == SinkMode::kAppend;
  sink.recreate_if_columns_differ = sink.mode == SinkMode::kOverwrite;
  return sink;
}

/// Calls `read` for each item of the file's list.
template <typename Read>
arrow::Status ReadList(const std::filesystem::path& file, std::string_view key, const Read& read) {
  ARROW_ASSIGN_OR_RAISE(const YamlNode tree, ReadYamlFile(file));
  Problems problems(file.string());
  for (const Field& item : Field(tree, problems)[key].Required().Items()) read(item);
  return problems.ToStatus();
}

}  // namespace

arrow::Result<std::vector<GojjamSource>> ReadGojjamSources(const std::filesystem::path& file) {
  std::vector<GojjamSource> sources;
  ARROW_RETURN_NOT_OK(ReadList(file, "sources", [&](const Field& field) {
    const std::string name = field["name"].Required().Word();
    std::erase_if(sources, [&](const GojjamSource& source) { return source.name == name; });
    sources.push_back({.name = name, .plan = ReadSource(field, name)});
  }));
  return sources;
}

arrow::Result<std::vector<GojjamSink>> ReadGojjamSinks(const std::filesystem::path& file) {
  std::vector<GojjamSink> sinks;
  ARROW_RETURN_NOT_OK(ReadList(file, "sinks", [&](const Field& field) {
    sinks.push_back(
        {.model_folder = field["source_folder"].Required().Word(), .plan = ReadSink(field)});
  }));
  return sinks;
}

}  // namespace sakia::pipeline
