#include "singer/input/metadata.h"

#include <format>

#include "format/json/document.h"
#include "format/json/spelling.h"

namespace sakia {
namespace {

struct Names {
  MemberName extracted_at{"_sdc_extracted_at"};
  MemberName received_at{"_sdc_received_at"};
  MemberName batched_at{"_sdc_batched_at"};
  MemberName deleted_at{"_sdc_deleted_at"};
  MemberName sequence{"_sdc_sequence"};
  MemberName table_version{"_sdc_table_version"};
  MemberName sync_started_at{"_sdc_sync_started_at"};

  MemberName properties{"properties"};
  MemberName time_extracted{"time_extracted"};
  MemberName version{"version"};
};

const Names& TheNames() {
  static const Names kNames;
  return kNames;
}

std::string EpochMillis(Instant time) {
  return std::to_string(
      std::chrono::floor<std::chrono::milliseconds>(time).time_since_epoch().count());
}

}  // namespace

arrow::Result<std::string> WithMetadataProperties(const JsonValue& schema) {
  ARROW_ASSIGN_OR_RAISE(const JsonDocument time,
                        ParseJsonDocument(R"({"type":["null","string"],"format":"date-time"})"));
  ARROW_ASSIGN_OR_RAISE(const JsonDocument integer,
                        ParseJsonDocument(R"({"type":["null","integer"]})"));
  const Names& names = TheNames();
  JsonEditor properties;
  properties.Start(*schema.Find(names.properties.key()));
  for (const MemberName* name :
       {&names.extracted_at, &names.received_at, &names.batched_at, &names.deleted_at}) {
    properties.Set(*name, *time);
  }
  for (const MemberName* name : {&names.sequence, &names.table_version, &names.sync_started_at}) {
    properties.Set(*name, *integer);
  }
  JsonEditor extended;
  extended.Start(schema);
  extended.Set(names.properties, properties.object());
  return CompactJson(extended.object());
}

void MarkMetadataStamp(Column& layout) {
  // Flattening may have shortened its name, or left it out.
  const uint32_t number = layout.member_index.Find(TheNames().batched_at.key());
  if (number != KeyIndex::kAbsent) layout.children[number].stamp = Stamp::kBatchStart;
}

Metadata::Metadata(Instant run_start, Instant read_time)
    : read_time_(std::format(R"("{}+00:00")", InstantText(read_time))),
      read_millis_(EpochMillis(read_time)),
      run_start_millis_(EpochMillis(run_start)) {}

void Metadata::AddTo(JsonEditor& record, const JsonValue& message) const {
  const Names& names = TheNames();
  const JsonValue null = JsonValue::Scalar(JsonKind::kNull, "null");
  const JsonValue* extracted_at = message.Find(names.time_extracted.key());
  const JsonValue* version = message.Find(names.version.key());
  record.Set(names.extracted_at, *(extracted_at ? extracted_at : &null));
  record.Set(names.received_at, time());
  record.Set(names.batched_at, time());
  if (record.object().Find(names.deleted_at.key()) == nullptr) record.Set(names.deleted_at, null);
  record.Set(names.sequence, JsonValue::Scalar(JsonKind::kInteger, read_millis_));
  record.Set(names.table_version, *(version ? version : &null));
  record.Set(names.sync_started_at, JsonValue::Scalar(JsonKind::kInteger, run_start_millis_));
}

}  // namespace sakia
