// The `_sdc` columns that `add_record_metadata` asks for.
#pragma once

#include <string>

#include "format/json/editor.h"
#include "format/rows/column.h"

namespace sakia {

/// The text of `schema`, which has `properties`, with the columns declared in it.
arrow::Result<std::string> WithMetadataProperties(const JsonValue& schema);

/// Marks the column that is filled in per batch.
void MarkMetadataStamp(Column& layout);

/// The columns' values for records that were read at one time.
class Metadata {
 public:
  Metadata(Instant run_start, Instant read_time);

  /// Sets the columns in the record of `message`, which `record` was started on.
  void AddTo(JsonEditor& record, const JsonValue& message) const;

  /// A date-time that stands in for a stamp until its batch is written.
  JsonValue time() const { return JsonValue::Scalar(JsonKind::kString, read_time_); }

 private:
  std::string read_time_;
  std::string read_millis_;
  std::string run_start_millis_;
};

}  // namespace sakia
