// A SCHEMA message, compiled once into all that is done to each of its records.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "format/json/document.h"
#include "format/json/editor.h"
#include "format/rows/encoder.h"
#include "sakia/sink.h"
#include "singer/input/metadata.h"
#include "singer/schema/validator.h"

namespace sakia {

/// The settings that are the same for every stream.
struct RecordSettings {
  bool validate = true;
  bool add_metadata = false;
};

/// A SCHEMA message that is known to be well formed.
struct Declaration {
  static arrow::Result<std::shared_ptr<const Declaration>> Read(std::string_view line,
                                                                const RecordSettings& settings);

  /// Whether another SCHEMA message of this stream says the same.
  bool SameAs(const JsonValue& other_message) const;

  JsonDocument message;
  JsonDocument schema;  ///< With the metadata columns, if any.
  std::string stream;
  std::vector<std::string> key_properties;
};

/// One thread's working memory, and the output of its last record beside the row.
struct RecordScratch {
  JsonEditor editor;
  RowNotes notes;
  /// The record as it was encoded; `notes` points into it.
  const JsonValue* record = nullptr;
};

/// Never changes, so it is safe on any thread.
class StreamPlan {
 public:
  using Pointer = std::shared_ptr<const StreamPlan>;

  static arrow::Result<Pointer> Make(std::shared_ptr<const Declaration> declaration,
                                     const RecordSettings& settings, const SinkOptions& options);

  /// This plan with a column more, under `Undeclared::kKeepFirstType`. Rows made by this plan are
  /// rows of that one too.
  arrow::Result<Pointer> WithColumn(Column column) const;

  const Declaration& declaration() const { return *parts_.declaration; }
  const Column& layout() const { return parts_.layout; }
  const RowOptions& row_options() const { return parts_.row_options; }
  bool keeps_first_types() const { return parts_.keeps_first_types; }

  /// Adds columns, validates, checks the keys and appends the row. An error starts with the field,
  /// if it has one, and leaves part of a row.
  arrow::Status Encode(const JsonValue& message, const JsonValue& record, const Metadata& metadata,
                       RecordScratch& scratch, ByteBuffer& rows) const;

  /// Appends a line of the rejects object, from its `field` on.
  void AppendRejectTail(const JsonValue& record, const Remark& loss, ByteBuffer& out) const;

 private:
  struct Parts {
    std::shared_ptr<const Declaration> declaration;
    std::optional<Validator> validator{};
    std::vector<MemberName> keys{};
    std::optional<MemberName> write_time{};
    bool add_metadata = false;
    bool keeps_first_types = false;
    Column layout{};
    RowOptions row_options{};
  };

  explicit StreamPlan(Parts parts);

  const Parts parts_;
  const std::unique_ptr<RowEncoder> encoder_;
  const bool lacks_columns_;
};

}  // namespace sakia
