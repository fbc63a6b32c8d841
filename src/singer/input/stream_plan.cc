#include "singer/input/stream_plan.h"

#include <utility>

#include "format/json/spelling.h"
#include "sakia/error.h"
#include "singer/schema/columns.h"

namespace sakia {
namespace {

/// Absent or null means none, and one name may stand without a list.
arrow::Result<std::vector<std::string>> KeyPropertiesOf(const JsonValue& message) {
  std::vector<std::string> names;
  const JsonValue* keys = message.Find("key_properties");
  if (!keys || keys->is(JsonKind::kNull)) return names;
  const JsonValue* first = keys->is(JsonKind::kArray) ? keys + 1 : keys;
  for (const JsonValue* key = first; key != keys + keys->span; ++key) {
    if (!key->is(JsonKind::kString)) {
      return arrow::Status::Invalid("the SCHEMA's 'key_properties' is not a list of names");
    }
    names.emplace_back(key->text());
  }
  return names;
}

}  // namespace

arrow::Result<std::shared_ptr<const Declaration>> Declaration::Read(
    std::string_view line, const RecordSettings& settings) {
  auto read = std::make_shared<Declaration>();
  ARROW_ASSIGN_OR_RAISE(read->message, ParseJsonDocument(line));
  read->stream = read->message->Find("stream")->text();
  ARROW_ASSIGN_OR_RAISE(read->key_properties, KeyPropertiesOf(*read->message));
  read->schema = JsonDocument(read->message, read->message->Find("schema"));
  if (!read->schema || !read->schema->Find("properties", JsonKind::kObject)) {
    return arrow::Status::Invalid("the SCHEMA has no object at 'schema.properties'");
  }
  if (settings.add_metadata) {
    ARROW_ASSIGN_OR_RAISE(const std::string extended, WithMetadataProperties(*read->schema));
    ARROW_ASSIGN_OR_RAISE(read->schema, ParseJsonDocument(extended));
  }
  return read;
}

bool Declaration::SameAs(const JsonValue& other_message) const {
  const JsonValue* other_schema = other_message.Find("schema");
  const auto other_keys = KeyPropertiesOf(other_message);
  return other_schema && other_keys.ok() && *other_keys == key_properties &&
         JsonEquals(*other_schema, *message->Find("schema"));
}

StreamPlan::StreamPlan(Parts parts)
    : parts_(std::move(parts)),
      encoder_(RowEncoder::Make(parts_.layout, parts_.row_options)),
      lacks_columns_(parts_.layout.children.empty() &&
                     parts_.row_options.form != RowForm::kJsonLines &&
                     !parts_.row_options.carry_undeclared && !parts_.keeps_first_types) {}

arrow::Result<StreamPlan::Pointer> StreamPlan::Make(std::shared_ptr<const Declaration> declaration,
                                                    const RecordSettings& settings,
                                                    const SinkOptions& options) {
  const bool is_arrow = options.form == RowForm::kArrow;
  Parts parts{.declaration = std::move(declaration),
              .add_metadata = settings.add_metadata,
              .keeps_first_types = is_arrow && options.undeclared == Undeclared::kKeepFirstType,
              .row_options = {.form = options.form,
                              .datetime_error_treatment = options.datetime_error_treatment,
                              .null_for_misfit = !settings.validate,
                              .carry_undeclared =
                                  is_arrow && options.undeclared == Undeclared::kInferPerBatch}};
  const JsonDocument& schema = parts.declaration->schema;
  if (settings.validate) {
    ARROW_ASSIGN_OR_RAISE(parts.validator, Validator::Make(schema));
  }
  ARROW_ASSIGN_OR_RAISE(parts.layout, ColumnsOf(*schema, options.form));
  if (settings.add_metadata) MarkMetadataStamp(parts.layout);
  if (!options.write_time_column.empty()) {
    parts.write_time.emplace(options.write_time_column);
    parts.layout.SetMember({.name = options.write_time_column,
                            .kind = ColumnKind::kTemporal,
                            .temporal = TemporalKind::kDateTime,
                            .stamp = Stamp::kBatchWrite});
  }
  for (const std::string& name : parts.declaration->key_properties) parts.keys.emplace_back(name);
  return Pointer(new StreamPlan(std::move(parts)));
}

arrow::Result<StreamPlan::Pointer> StreamPlan::WithColumn(Column column) const {
  if (layout().children.size() >= kMaxColumns) {
    return arrow::Status::Invalid("undeclared properties make over ", kMaxColumns, " columns");
  }
  Parts parts = parts_;
  parts.layout.SetMember(std::move(column));
  return Pointer(new StreamPlan(std::move(parts)));
}

arrow::Status StreamPlan::Encode(const JsonValue& message, const JsonValue& record,
                                 const Metadata& metadata, RecordScratch& scratch,
                                 ByteBuffer& rows) const {
  const JsonValue*& current = scratch.record;
  current = &record;
  if (parts_.add_metadata || parts_.write_time) scratch.editor.Start(record);
  if (parts_.add_metadata) {
    metadata.AddTo(scratch.editor, message);
    current = &scratch.editor.object();
  }
  if (parts_.validator) {
    if (const std::optional<Violation> violation = parts_.validator->Check(*current)) {
      return Error(ErrorKind::kInvalidRecord,
                   violation->field.empty() ? "the record" : "field '" + violation->field + "'",
                   " ", violation->reason);
    }
  }
  for (const MemberName& key : parts_.keys) {
    if (current->Find(key.key())) continue;
    return Error(ErrorKind::kMissingKeyProperty, "field '", key.key().name,
                 "' is a key property, but the record lacks it");
  }
  if (parts_.write_time) {
    scratch.editor.Set(*parts_.write_time, metadata.time());
    current = &scratch.editor.object();
  }
  if (lacks_columns_) {
    return Error(ErrorKind::kInvalidRecord,
                 "the SCHEMA declares no properties, so there is no column to write");
  }
  scratch.notes.Clear();
  if (encoder_->Encode(*current, rows, scratch.notes)) return arrow::Status::OK();
  const Remark& fault = scratch.notes.fault;
  return Error(ErrorKind::kInvalidRecord, "field '", JsonPath(*current, *fault.value), "' is ",
               Excerpt(*fault.value), ": ", fault.reason);
}

void StreamPlan::AppendRejectTail(const JsonValue& record, const Remark& loss,
                                  ByteBuffer& out) const {
  out.Append(R"("field":)");
  out.Append(QuoteJson(JsonPath(record, *loss.value)));
  out.Append(R"(,"reason":)");
  out.Append(QuoteJson(loss.reason));
  out.Append(R"(,"value":)");
  AppendCompactJson(*loss.value, out, NonFinite::kAsString);
  out.Append(R"(,"key_properties":{)");
  for (const MemberName& key : parts_.keys) {
    if (&key != &parts_.keys.front()) out.Append(',');
    out.Append(key.quoted());
    out.Append(':');
    AppendCompactJson(*record.Find(key.key()), out, NonFinite::kAsString);
  }
  out.Append("}}\n");
}

}  // namespace sakia
