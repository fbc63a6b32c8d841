#include "format/rows/encoder.h"

#include "format/json/spelling.h"
#include "format/rows/text_rows.h"
#include "format/rows/typed_rows.h"

namespace sakia {

std::unique_ptr<RowEncoder> RowEncoder::Make(const Column& layout, const RowOptions& options) {
  switch (options.form) {
    case RowForm::kJsonLines:
      return MakeJsonRowEncoder(layout, options);
    case RowForm::kCsv:
      return MakeCsvRowEncoder(layout, options);
    default:
      return MakeTypedRowEncoder(layout, options);
  }
}

bool RowEncoder::CheckFinite(const JsonValue& value, RowNotes& notes) {
  const JsonValue* found = FindNonFinite(value);
  return found == nullptr ||
         notes.Fail(*found, "only a floating-point column of Parquet can hold it");
}

bool RowEncoder::AcceptBadDate(const JsonValue& value, RowNotes& notes) const {
  if (options_.datetime_error_treatment == DatetimeErrorTreatment::kError) {
    return notes.Fail(value, "not a date or time that can be read; see datetime_error_treatment");
  }
  notes.losses.push_back({&value, "not a date or time that can be read"});
  return true;
}

}  // namespace sakia
