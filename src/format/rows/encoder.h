// One parsed record to the bytes of one row. Rows of any form can then be cut into batches and
// joined by copying alone.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/byte_buffer.h"
#include "format/json/value.h"
#include "format/rows/column.h"
#include "sakia/format.h"

namespace sakia {

struct RowOptions {
  RowForm form = RowForm::kJsonLines;
  DatetimeErrorTreatment datetime_error_treatment = DatetimeErrorTreatment::kError;
  /// `kArrow`: a value that its column cannot hold is a loss instead of a fault.
  bool null_for_misfit = false;
  /// `kArrow`: undeclared members go, as one JSON object, into a column after the last.
  bool carry_undeclared = false;
  /// `kArrow`: `03/05/2024` is the fifth of March, instead of a fault.
  bool month_first = true;
};

/// A value of the record, and what is the matter with it.
struct Remark {
  const JsonValue* value = nullptr;
  std::string_view reason{};
};

/// What encoding one record brought up. Reuse it, to keep its memory.
struct RowNotes {
  void Clear() {
    losses.clear();
    undeclared.clear();
  }
  /// Always false, for `return notes.Fail(...)`.
  bool Fail(const JsonValue& value, std::string_view reason) {
    fault = {&value, reason};
    return false;
  }

  /// Values that the row does not hold exactly.
  std::vector<Remark> losses;
  /// Top-level members that have no column.
  std::vector<const JsonValue*> undeclared;
  /// Why the record has no row.
  Remark fault;

  std::vector<const JsonValue*> scratch_members;
  ByteBuffer scratch_text;
};

/// Safe on any thread.
class RowEncoder {
 public:
  /// Borrows `layout`.
  static std::unique_ptr<RowEncoder> Make(const Column& layout, const RowOptions& options);

  virtual ~RowEncoder() = default;

  /// Appends the object's row. On false, `notes.fault` says why and `out` may end in a part of it.
  virtual bool Encode(const JsonValue& record, ByteBuffer& out, RowNotes& notes) const = 0;

 protected:
  RowEncoder(const Column& layout, const RowOptions& options)
      : layout_(layout), options_(options) {}

  static constexpr std::string_view kUndeclared = "the SCHEMA does not declare it";
  static constexpr std::string_view kLoneSurrogate = "half a surrogate pair, stored as U+FFFD";

  /// False, with the fault noted, if `value` cannot be spelled as JSON.
  static bool CheckFinite(const JsonValue& value, RowNotes& notes);

  /// For a value of a date column that cannot be read: notes the loss, or the fault and is false.
  bool AcceptBadDate(const JsonValue& value, RowNotes& notes) const;

  static std::optional<Temporal> ReadDate(const JsonValue& value, TemporalKind kind) {
    return value.is(JsonKind::kString) ? Temporal::Parse(value.text(), kind) : std::nullopt;
  }

  const Column& layout_;
  const RowOptions options_;
};

}  // namespace sakia
