// The object target's settings but for the store's, as members of a JSON Schema's `properties`.
#pragma once

#include <string_view>

namespace sakia {

inline constexpr std::string_view kObjectSettingsProperties = R"(
  "format": {
    "type": ["object"], "required": ["format_type"],
    "description": "The format of the objects.",
    "properties": {
      "format_type": {"type": ["string"], "enum": ["json", "jsonl", "csv", "parquet"]},
      "format_parquet": {"type": ["object", "null"], "properties": {
        "get_schema_from_tap": {
          "type": ["boolean", "null"], "default": true,
          "description": "False gives undeclared properties columns too."},
        "validate": {
          "type": ["boolean", "null"], "default": false,
          "description": "An undeclared property keeps the type of its first value."}}},
      "format_json": {"type": ["object", "null"]},
      "format_csv": {"type": ["object", "null"]}}},
  "compression": {
    "type": ["string", "null"], "default": "gzip", "enum": ["gzip", "none", "zstd", "snappy"],
    "description": "Wraps a text object; compresses Parquet's pages. Snappy is for Parquet only."},
  "compression_level": {
    "type": ["integer", "null"], "minimum": 1, "maximum": 19,
    "description":
      "1 to 9 for gzip, 1 to 19 for zstd. The default is 1, except for zstd in Parquet, where it is quicker than 1 and up to an eighth larger."},
  "datetime_error_treatment": {
    "type": ["string", "null"], "default": "null", "enum": ["null", "max", "error"],
    "description": "What becomes of a date that cannot be read."},
  "prefix": {"type": ["string", "null"], "description": "The first folders of every key."},
  "stream_name_path_override": {
    "type": ["string", "null"], "description": "Stands in keys for the stream's name."},
  "partition_by": {
    "type": ["array", "null"], "items": {"type": ["string"]},
    "description": "Fixed folders after the stream's name."},
  "partition_by_field": {
    "type": ["array", "null"], "items": {"type": ["string"]},
    "description": "Hive folders from each record's values, such as country or created_at:day."},
  "rejects_destination": {
    "type": ["string", "null"], "minLength": 1,
    "description": "Another location for the rejects, with the same sign-in and encryption."},
  "append_date_to_prefix": {
    "type": ["boolean", "null"], "default": true, "description": "Adds folders for the date."},
  "append_date_to_prefix_grain": {
    "type": ["string", "null"], "default": "day",
    "enum": ["year", "month", "day", "hour", "minute", "second", "microsecond"],
    "description": "The last of the date's folders."},
  "partition_name_enabled": {
    "type": ["boolean", "null"], "default": false,
    "description": "Names the date's folders as in year=2027."},
  "append_date_to_filename": {
    "type": ["boolean", "null"], "default": true, "description": "Adds the date to each name."},
  "append_date_to_filename_grain": {
    "type": ["string", "null"], "default": "day",
    "enum": ["year", "month", "day", "hour", "minute", "second", "microsecond"],
    "description": "The last unit of the date in a name."},
  "append_uuid": {
    "type": ["boolean", "null"], "default": true,
    "description": "Adds a UUID to each name, so that no run replaces another's objects."},
  "use_raw_stream_name": {
    "type": ["boolean", "null"], "default": false,
    "description": "Writes each stream as one object, named as the stream is."},
  "include_process_date": {
    "type": ["boolean", "null"], "default": false, "description": "Adds the _PROCESS_DATE column."},
  "max_batch_size": {
    "type": ["integer", "null"], "default": 10000, "minimum": 0,
    "description": "Records per object."},
  "max_batch_bytes": {
    "type": ["integer", "null"], "minimum": 1, "description": "Bytes of input per object."},
  "max_batch_age": {
    "type": ["number", "null"], "default": 5.0, "minimum": 0,
    "description": "Minutes after which every open batch is written."}
)";

}  // namespace sakia
