// An output stream's schema, compiled once into all that is done to each of its records.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "format/rows/encoder.h"
#include "singer/input/declaration.h"
#include "singer/input/metadata.h"
#include "singer/schema/validator.h"

namespace sakia {

/// One thread's working memory, and the output of its last record beside the row.
struct RecordScratch : MapScratch {
  /// The record as it was encoded, or null if it was filtered out; `notes` points into it.
  const JsonValue* record = nullptr;
  RowNotes notes;
  std::string route;
  /// After a failure: the field at fault, if there is one.
  std::string bad_field;
};

/// Never changes, so it is safe on any thread.
class StreamPlan {
 public:
  using Pointer = std::shared_ptr<const StreamPlan>;

  static arrow::Result<Pointer> Make(OutputStream stream, const SinkOptions& options);

  /// This plan with a column more, under `Undeclared::kKeepFirstType`. Rows made by this plan are
  /// rows of that one too.
  arrow::Result<Pointer> WithColumn(Column column) const;

  const OutputStream& stream() const { return parts_.stream; }
  const Column& layout() const { return parts_.layout; }
  const RowOptions& row_options() const { return parts_.row_options; }
  bool keeps_first_types() const { return parts_.keeps_first_types; }

  /// Maps, adds columns, validates, flattens, checks the keys, routes and appends the row. An
  /// error starts with the field, if it has one, and leaves part of a row.
  arrow::Status Encode(const JsonValue& message, const JsonValue& record, const Metadata& metadata,
                       RecordScratch& scratch, ByteBuffer& rows) const;

  // These append a line of the rejects object, from its `field` on: for one value of the record
  // that was just encoded, or for all of the one that has just failed.
  void AppendLoss(const RecordScratch& scratch, const Remark& loss, ByteBuffer& out) const;
  void AppendInvalid(RecordScratch& scratch, const arrow::Status& failure, ByteBuffer& out) const;

 private:
  struct Parts {
    OutputStream stream;
    std::optional<Validator> validator{};
    std::vector<MemberName> keys{};
    std::optional<MemberName> write_time{};
    Preprocessor preprocessor{};
    Router router{};
    bool keeps_first_types = false;
    Column layout{};
    RowOptions row_options{};
  };

  explicit StreamPlan(Parts parts);

  /// From validation to the check of the keys.
  arrow::Status Prepare(RecordScratch& scratch) const;
  const JsonValue* Flatten(RecordScratch& scratch) const;
  void AppendReject(const JsonValue& record, std::string_view field, std::string_view reason,
                    const JsonValue& value, ByteBuffer& out) const;

  const Parts parts_;
  const std::unique_ptr<RowEncoder> encoder_;
  const bool lacks_columns_;
};

}  // namespace sakia
