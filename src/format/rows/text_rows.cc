#include "format/rows/text_rows.h"

#include <algorithm>
#include <cstring>

#include "format/json/spelling.h"

namespace sakia {
namespace {

/// A stamp's gap is a run of a byte that UTF-8 never uses.
char GapByteOf(Stamp stamp) { return stamp == Stamp::kBatchStart ? '\xFE' : '\xFF'; }

/// What JSON and CSV share: dates are spelled the same in both.
class TextRowEncoder : public RowEncoder {
 public:
  TextRowEncoder(const Column& layout, const RowOptions& options) : RowEncoder(layout, options) {}

 protected:
  enum class DateText : uint8_t { kAppended, kAsItCame, kNull, kFault };

  /// Appends the new spelling, unquoted, only where it returns `kAppended`.
  DateText AppendDate(const Column& column, TemporalKind kind, const JsonValue& value,
                      ByteBuffer& out, RowNotes& notes) const {
    if (column.stamp != Stamp::kNone) {
      std::fill_n(out.Reserve(kInstantTextBytes), kInstantTextBytes, GapByteOf(column.stamp));
      out.Advance(kInstantTextBytes);
      if (column.stamp == Stamp::kBatchStart) out.Append("+00:00");
      return DateText::kAppended;
    }
    if (const std::optional<Temporal> date = ReadDate(value, kind)) {
      if (kind == TemporalKind::kTime) return DateText::kAsItCame;
      kind == TemporalKind::kDate ? date->AppendDate(out) : date->AppendDateTime(out);
      return DateText::kAppended;
    }
    if (column.kind != ColumnKind::kTemporal) return DateText::kAsItCame;
    if (!AcceptBadDate(value, notes)) return DateText::kFault;
    if (options_.datetime_error_treatment == DatetimeErrorTreatment::kNull) return DateText::kNull;
    out.Append(kind == TemporalKind::kTime ? "23:59:59.999999" : "9999-12-31 23:59:59.999999");
    return DateText::kAppended;
  }
};

/// Copies the record's own bytes, in runs as long as nothing in them changes.
class JsonRowEncoder final : public TextRowEncoder {
 public:
  using TextRowEncoder::TextRowEncoder;

  bool Encode(const JsonValue& record, ByteBuffer& out, RowNotes& notes) const override {
    if (!CheckFinite(record, notes)) return false;
    // Some readers would take a carriage return between two tokens for the end of the line.
    const bool respell = record.raw().contains('\r');
    out.Append('{');
    const char* run = nullptr;
    const char* run_end = nullptr;
    for (const JsonValue& member : record) {
      const uint32_t number = layout_.member_index.Find(member.key());
      const Column* column = number == KeyIndex::kAbsent ? nullptr : &layout_.children[number];
      if (!column) notes.undeclared.push_back(&member);
      const bool is_date = column != nullptr && column->temporal && !member.is(JsonKind::kNull);
      const bool changes = is_date || member.edited || respell;
      if (!run || changes) {
        out.Append({run, run_end});
        if (&member != &record + 1) out.Append(',');
        run = changes ? nullptr : member.raw_key_data;
      }
      run_end = changes ? nullptr : member.raw_data + member.raw_size;
      if (changes && !AppendChanged(is_date ? column : nullptr, member, out, notes)) return false;
    }
    out.Append({run, run_end});
    out.Append("}\n");
    return true;
  }

 private:
  bool AppendChanged(const Column* date_column, const JsonValue& member, ByteBuffer& out,
                     RowNotes& notes) const {
    out.Append(member.raw_key());
    out.Append(':');
    const size_t value_start = out.size();
    DateText text = DateText::kAsItCame;
    if (date_column && date_column->temporal) {
      out.Append('"');
      text = AppendDate(*date_column, *date_column->temporal, member, out, notes);
      out.Append('"');
    }
    if (text != DateText::kAppended) out.Truncate(value_start);
    if (text == DateText::kAsItCame) AppendCompactJson(member, out);
    if (text == DateText::kNull) out.Append("null");
    return text != DateText::kFault;
  }
};

void AppendQuotedField(std::string_view text, ByteBuffer& out) {
  char* const start = out.Reserve(2 * text.size() + 3);
  char* at = start;
  *at++ = '"';
  for (const char letter : text) {
    at[0] = letter;
    at[1] = '"';
    at += 1 + static_cast<int>(letter == '"');
  }
  *at++ = '"';
  out.Advance(at - start);
}

/// `may_hold_escapes` is false for text known to have no quote and no line break.
void AppendField(std::string_view text, bool may_hold_escapes, ByteBuffer& out) {
  const auto holds = [text](char letter) { return text.contains(letter); };
  if (may_hold_escapes && holds('"')) {
    AppendQuotedField(text, out);
    return;
  }
  const bool quoted =
      text.empty() || holds(',') || (may_hold_escapes && (holds('\n') || holds('\r')));
  if (quoted) out.Append('"');
  out.Append(text);
  if (quoted) out.Append('"');
}

class CsvRowEncoder final : public TextRowEncoder {
 public:
  using TextRowEncoder::TextRowEncoder;

  bool Encode(const JsonValue& record, ByteBuffer& out, RowNotes& notes) const override {
    std::vector<const JsonValue*>& cells = notes.scratch_members;
    cells.assign(layout_.children.size(), nullptr);
    for (const JsonValue& member : record) {
      const uint32_t number = layout_.member_index.Find(member.key());
      if (number == KeyIndex::kAbsent) notes.undeclared.push_back(&member);
      if (member.is(JsonKind::kNull)) continue;
      if (number == KeyIndex::kAbsent) {
        notes.losses.push_back({&member, kUndeclared});
      } else {
        cells[number] = &member;
      }
    }
    for (size_t i = 0; i < cells.size(); ++i) {
      if (cells[i] && !AppendCell(layout_.children[i], *cells[i], out, notes)) return false;
      out.Append(i + 1 < cells.size() ? ',' : '\n');
    }
    return true;
  }

 private:
  bool AppendCell(const Column& column, const JsonValue& value, ByteBuffer& out,
                  RowNotes& notes) const {
    if (column.temporal) {
      const DateText text = AppendDate(column, *column.temporal, value, out, notes);
      if (text != DateText::kAsItCame) return text != DateText::kFault;
    }
    if (value.is(JsonKind::kString)) {
      if (value.lone_surrogate) notes.losses.push_back({&value, kLoneSurrogate});
      AppendField(value.text(), value.raw_size != value.size + 2, out);
    } else if (value.is_finite_number() || value.is(JsonKind::kBoolean)) {
      out.Append(value.raw());
    } else {
      if (!CheckFinite(value, notes)) return false;
      notes.scratch_text.Truncate(0);
      AppendCompactJson(value, notes.scratch_text);
      AppendField(notes.scratch_text.view(), true, out);
    }
    return true;
  }
};

}  // namespace

std::unique_ptr<RowEncoder> MakeJsonRowEncoder(const Column& layout, const RowOptions& options) {
  return std::make_unique<JsonRowEncoder>(layout, options);
}

std::unique_ptr<RowEncoder> MakeCsvRowEncoder(const Column& layout, const RowOptions& options) {
  return std::make_unique<CsvRowEncoder>(layout, options);
}

void AppendCsvField(std::string_view text, ByteBuffer& out) { AppendField(text, true, out); }

std::string CsvHeader(const Column& layout) {
  ByteBuffer header;
  for (const Column& column : layout.children) {
    AppendField(column.name, true, header);
    header.Append(&column == &layout.children.back() ? '\n' : ',');
  }
  return std::string(header.view());
}

void FillStamps(const Column& layout, const Stamps& stamps, std::span<char> rows) {
  const std::string_view text(rows.data(), rows.size());
  for (const Column& column : layout.children) {
    if (column.stamp == Stamp::kNone) continue;
    const std::string time = InstantText(stamps.of(column.stamp));
    const char gap = GapByteOf(column.stamp);
    for (size_t at = text.find(gap); at != std::string_view::npos; at = text.find(gap, at)) {
      std::ranges::copy(time, &rows[at]);
    }
  }
}

}  // namespace sakia
