#include "target_s3/settings.h"

#include <algorithm>
#include <format>
#include <map>

#include "base/worker_pool.h"
#include "sakia/error.h"
#include "sakia/log.h"
#include "target_s3/settings_schema.h"

namespace sakia {
namespace {

/// Hides the distance to the store when many streams or partitions close at once.
int SmallObjectsAtOnce() { return std::max(16, 2 * UsableCores()); }

/// The schema has checked that the setting is one of `choices`.
template <typename T>
T Choose(const Config& config, std::string_view setting, const std::map<std::string, T>& choices) {
  return choices.at(config.String(setting));
}

arrow::Status Blame(std::string_view setting, const arrow::Status& status) {
  if (status.ok()) return status;
  return Error(ErrorKind::kConfig, "the setting '", setting, "' is wrong: ", status.message());
}

arrow::Result<FormatOptions> ReadFormat(const Config& config) {
  FormatOptions options{.format = Choose<Format>(config, "format.format_type",
                                                 {{"json", Format::kJson},
                                                  {"jsonl", Format::kJsonLines},
                                                  {"csv", Format::kCsv},
                                                  {"parquet", Format::kParquet}}),
                        .codec = Choose<Codec>(config, "compression",
                                               {{"none", Codec::kNone},
                                                {"gzip", Codec::kGzip},
                                                {"zstd", Codec::kZstd},
                                                {"snappy", Codec::kSnappy}})};
  ARROW_RETURN_NOT_OK(Blame("compression", options.Check()));
  options.level = config.Integer("compression_level");
  ARROW_RETURN_NOT_OK(Blame("compression_level", options.Check()));
  return options;
}

/// Without slashes at its ends.
arrow::Result<std::string> ReadFolders(const Config& config, std::string_view setting) {
  std::string folders = config.String(setting);
  folders.erase(folders.find_last_not_of('/') + 1);
  folders.erase(0, folders.find_first_not_of('/'));
  if (!folders.empty()) ARROW_RETURN_NOT_OK(Blame(setting, CheckKey(folders)));
  return folders;
}

/// The count of units from the year down to the grain; none if `setting` is off.
size_t ReadDateUnits(const Config& config, const std::string& setting) {
  if (!config.Boolean(setting)) return 0;
  return std::ranges::find(kDateUnits, config.String(setting + "_grain")) - kDateUnits.begin() + 1;
}

arrow::Result<KeyOptions> ReadKeyOptions(const Config& config) {
  KeyOptions keys{.partitions = config.Strings("partition_by"),
                  .folder_date_units = ReadDateUnits(config, "append_date_to_prefix"),
                  .name_date_units = ReadDateUnits(config, "append_date_to_filename"),
                  .named_date_folders = config.Boolean("partition_name_enabled"),
                  .append_uuid = config.Boolean("append_uuid")};
  ARROW_ASSIGN_OR_RAISE(keys.prefix, ReadFolders(config, "prefix"));
  ARROW_ASSIGN_OR_RAISE(keys.name_override, ReadFolders(config, "stream_name_path_override"));
  for (const std::string& folder : keys.partitions) {
    ARROW_RETURN_NOT_OK(Blame("partition_by", CheckKey(folder)));
  }
  return keys;
}

arrow::Result<std::vector<PartitionField>> ReadPartitionFields(const Config& config) {
  std::vector<PartitionField> fields;
  for (const std::string& text : config.Strings("partition_by_field")) {
    arrow::Result<PartitionField> field = PartitionField::Read(text);
    if (config.Boolean("use_raw_stream_name")) {
      field = arrow::Status::Invalid("use_raw_stream_name asks for one object per stream");
    }
    ARROW_RETURN_NOT_OK(Blame("partition_by_field", field.status()));
    fields.push_back(*std::move(field));
  }
  return fields;
}

Undeclared ReadUndeclared(const Config& config) {
  if (config.Boolean("format.format_parquet.get_schema_from_tap")) return Undeclared::kReject;
  return config.Boolean("format.format_parquet.validate") ? Undeclared::kKeepFirstType
                                                          : Undeclared::kInferPerBatch;
}

SinkOptions ReadSinkOptions(const Config& config, RowForm form) {
  const bool by_common_name = config.Has("batch_size_rows") && !config.Has("max_batch_size");
  return {.form = form,
          .max_size = config.Integer(by_common_name ? "batch_size_rows" : "max_batch_size"),
          .max_bytes = config.Integer("max_batch_bytes").value_or(INT64_MAX),
          .datetime_error_treatment =
              Choose<DatetimeErrorTreatment>(config, "datetime_error_treatment",
                                             {{"null", DatetimeErrorTreatment::kNull},
                                              {"max", DatetimeErrorTreatment::kMax},
                                              {"error", DatetimeErrorTreatment::kError}}),
          .undeclared = ReadUndeclared(config),
          .write_time_column = config.Boolean("include_process_date") ? "_PROCESS_DATE" : ""};
}

}  // namespace

std::string ObjectSettings::Schema() {
  return std::format(R"({{"type": "object", "required": ["format"], "properties": {{{},{}}}}})",
                     kObjectSettingsProperties, StoreSettings::SchemaProperties());
}

arrow::Result<ObjectSettings> ObjectSettings::Read(const Config& config) {
  ObjectSettings settings{.rejects_location = config.String("rejects_destination"),
                          .object_per_stream = config.Boolean("use_raw_stream_name")};
  ARROW_ASSIGN_OR_RAISE(settings.store, StoreSettings::Read(config));
  ARROW_RETURN_NOT_OK(Blame("rejects_destination",
                            CheckWriteOptions(settings.rejects_location, settings.store.write)));
  ARROW_ASSIGN_OR_RAISE(settings.format, ReadFormat(config));
  ARROW_ASSIGN_OR_RAISE(settings.keys, ReadKeyOptions(config));
  settings.sink = ReadSinkOptions(config, settings.format.row_form());
  ARROW_ASSIGN_OR_RAISE(settings.partition_fields, ReadPartitionFields(config));
  if (!settings.partition_fields.empty()) {
    settings.sink.partitioner = MakePartitioner(settings.partition_fields);
  }
  settings.sink.concurrent_batches = !settings.object_per_stream;
  settings.target = {
      .max_batch_age = std::chrono::minutes(1) * config.Number("max_batch_age").value_or(0),
      .durable_at_finish = settings.object_per_stream,
      .batch_stores = settings.store.options,
      .max_small_batches = SmallObjectsAtOnce()};
  if (const std::string method = config.String("load_method"); method != "append-only") {
    Log(LogLevel::kWarning,
        std::format("load_method '{}' has no effect: objects are added and never deleted", method));
  }
  return settings;
}

}  // namespace sakia
