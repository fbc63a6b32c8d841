#include "singer/input/stream_plan.h"

#include <utility>

#include "format/json/spelling.h"
#include "sakia/error.h"
#include "singer/schema/columns.h"

namespace sakia {
namespace {

class ScratchEditor final : public RecordEditor {
 public:
  explicit ScratchEditor(RecordScratch& scratch) : scratch_(scratch) {}

  Value record() const override { return Value(scratch_.record); }

  void SetText(std::string_view name, std::string_view text) override {
    Set(name, scratch_.arena.String(text));
  }

  arrow::Status SetJson(std::string_view name, std::string_view json) override {
    ARROW_ASSIGN_OR_RAISE(const JsonDocument list,
                          ParseJsonDocument('[' + std::string(json) + ']'));
    if (list->size != 1)
      return arrow::Status::Invalid("the JSON for '", name, "' is not one value");
    scratch_.documents.push_back(list);
    Set(name, *list->begin());
    return arrow::Status::OK();
  }

  void Remove(std::string_view name) override {
    JsonEditor& editor = scratch_.Edit(*scratch_.record);
    editor.Remove(JsonKey::Of(name));
    scratch_.record = &editor.object();
  }

 private:
  void Set(std::string_view name, const JsonValue& value) {
    JsonEditor& editor = scratch_.Edit(*scratch_.record);
    editor.Set(scratch_.Label(name), value);
    scratch_.record = &editor.object();
  }

  RecordScratch& scratch_;
};

[[gnu::cold]] arrow::Status Invalid(RecordScratch& scratch, std::string_view field,
                                    std::string_view reason,
                                    ErrorKind kind = ErrorKind::kInvalidRecord) {
  scratch.bad_field = field;
  if (field.empty()) return Error(kind, "the record ", reason);
  return Error(kind, "field '", field, "' ", reason);
}

}  // namespace

StreamPlan::StreamPlan(Parts parts)
    : parts_(std::move(parts)),
      encoder_(RowEncoder::Make(parts_.layout, parts_.row_options)),
      lacks_columns_(parts_.layout.children.empty() &&
                     parts_.row_options.form != RowForm::kJsonLines &&
                     !parts_.row_options.carry_undeclared && !parts_.keeps_first_types) {}

arrow::Result<StreamPlan::Pointer> StreamPlan::Make(OutputStream stream,
                                                    const SinkOptions& options) {
  const bool is_arrow = options.form == RowForm::kArrow;
  const StreamOptions wishes = stream.options;
  if (wishes.router && options.partitioner) {
    return arrow::Status::Invalid("a stream cannot have both a router and a partitioner");
  }
  Parts parts{.stream = std::move(stream),
              .preprocessor = options.preprocessor,
              .router = wishes.router ? wishes.router : options.partitioner,
              .keeps_first_types = is_arrow && options.undeclared == Undeclared::kKeepFirstType,
              .row_options = {.form = options.form,
                              .datetime_error_treatment = options.datetime_error_treatment,
                              .null_for_misfit = !wishes.validate,
                              .carry_undeclared =
                                  is_arrow && options.undeclared == Undeclared::kInferPerBatch}};
  if (wishes.validate) {
    ARROW_ASSIGN_OR_RAISE(parts.validator,
                          Validator::Make(parts.stream.shape.schema, wishes.validate_formats));
  }
  ARROW_ASSIGN_OR_RAISE(parts.layout, ColumnsOf(*parts.stream.final_schema(), options.form));
  if (wishes.add_metadata) MarkMetadataStamp(parts.layout);
  if (!options.write_time_column.empty()) {
    parts.write_time.emplace(options.write_time_column);
    parts.layout.SetMember({.name = options.write_time_column,
                            .kind = ColumnKind::kTemporal,
                            .temporal = TemporalKind::kDateTime,
                            .stamp = Stamp::kBatchWrite});
  }
  for (const std::string& name : parts.stream.shape.key_properties) parts.keys.emplace_back(name);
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
  scratch.bad_field.clear();
  scratch.route.clear();
  if (stream().mapped.map || stream().flattener || parts_.preprocessor) scratch.Clear();
  if (const RecordMap* map = stream().mapped.map.get()) {
    const RecordMap::Names names{stream().mapped.name, stream().source_name};
    ARROW_ASSIGN_OR_RAISE(current, map->Apply(record, names, parts_.keys, scratch));
    if (!current) return arrow::Status::OK();
  }
  if (stream().options.add_metadata) {
    JsonEditor& editor = scratch.Edit(*current);
    metadata.AddTo(editor, message);
    current = &editor.object();
  }
  ARROW_RETURN_NOT_OK(Prepare(scratch));
  if (parts_.router) ARROW_RETURN_NOT_OK(parts_.router(Value(current)).Value(&scratch.route));
  if (parts_.write_time) {
    JsonEditor& editor = scratch.Edit(*current);
    editor.Set(*parts_.write_time, metadata.time());
    current = &editor.object();
  }
  if (lacks_columns_) {
    return arrow::Status::Invalid(
        "the SCHEMA declares no properties, so there is no column to write");
  }
  scratch.notes.Clear();
  if (encoder_->Encode(*current, rows, scratch.notes)) return arrow::Status::OK();
  const Remark& fault = scratch.notes.fault;
  return Invalid(scratch, JsonPath(*current, *fault.value),
                 "is " + Excerpt(*fault.value) + ": " + std::string(fault.reason));
}

arrow::Status StreamPlan::Prepare(RecordScratch& scratch) const {
  if (parts_.validator) {
    if (const std::optional<Violation> violation = parts_.validator->Check(*scratch.record)) {
      return Invalid(scratch, violation->field, violation->reason);
    }
  }
  if (stream().flattener) {
    if (const JsonValue* twice = Flatten(scratch)) {
      return Invalid(scratch, twice->key().name, "is the flat name of two of the record's values");
    }
  }
  if (parts_.preprocessor) {
    ScratchEditor editor(scratch);
    ARROW_RETURN_NOT_OK(parts_.preprocessor(editor));
  }
  for (const MemberName& key : parts_.keys) {
    if (scratch.record->Find(key.key()) != nullptr) continue;
    return Invalid(scratch, key.key().name, "is a key property, but the record lacks it",
                   ErrorKind::kMissingKeyProperty);
  }
  return arrow::Status::OK();
}

const JsonValue* StreamPlan::Flatten(RecordScratch& scratch) const {
  const JsonValue* twice = stream().flattener->Apply(
      *scratch.record, /*keep_null_objects=*/row_options().form == RowForm::kJsonLines, scratch);
  scratch.record = &scratch.flat.object();
  return twice;
}

void StreamPlan::AppendLoss(const RecordScratch& scratch, const Remark& loss,
                            ByteBuffer& out) const {
  const JsonValue& record = *scratch.record;
  AppendReject(record, JsonPath(record, *loss.value), loss.reason, *loss.value, out);
}

void StreamPlan::AppendInvalid(RecordScratch& scratch, const arrow::Status& failure,
                               ByteBuffer& out) const {
  // A value that the map removes by its flat name is in the record until that is flat.
  if (stream().flattener && stream().flattener->hides_any() &&
      !scratch.flat.holds(*scratch.record)) {
    Flatten(scratch);
  }
  AppendReject(*scratch.record, scratch.bad_field, failure.message(), *scratch.record, out);
}

void StreamPlan::AppendReject(const JsonValue& record, std::string_view field,
                              std::string_view reason, const JsonValue& value,
                              ByteBuffer& out) const {
  out.Append(R"("field":)");
  out.Append(QuoteJson(field));
  out.Append(R"(,"reason":)");
  out.Append(QuoteJson(reason));
  out.Append(R"(,"value":)");
  AppendCompactJson(value, out, NonFinite::kAsString);
  out.Append(R"(,"key_properties":{)");
  std::string_view separator;
  for (const MemberName& key : parts_.keys) {
    const JsonValue* key_value = record.Find(key.key());
    if (!key_value) continue;
    out.Append(std::exchange(separator, ","));
    out.Append(key.quoted());
    out.Append(':');
    AppendCompactJson(*key_value, out, NonFinite::kAsString);
  }
  out.Append("}}\n");
}

}  // namespace sakia
