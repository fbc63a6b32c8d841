#include "format/rows/typed_rows.h"

#include <array>
#include <cstring>

#include "format/json/number.h"
#include "format/json/parser.h"
#include "format/json/spelling.h"

namespace sakia {
namespace {

enum class Stored : uint8_t { kValue, kNull, kFault };

/// Where a value goes: after its tag, at the end of `out`.
struct Place {
  /// Appends the tag, `value` and `text`.
  template <typename T>
  [[gnu::always_inline]] Stored Store(const T& value, std::string_view text = {}) const {
    const size_t size = sizeof(tag) + sizeof(value) + text.size();
    char* const start = out.Reserve(size);
    out.Advance(size);
    std::memcpy(start, &tag, sizeof(tag));
    std::memcpy(start + sizeof(tag), &value, sizeof(value));
    if (text.data()) std::memcpy(start + sizeof(tag) + sizeof(value), text.data(), text.size());
    return Stored::kValue;
  }

  /// Appends the tag, and then the text that `append` makes, after its length.
  template <typename Append>
  Stored StoreText(Append append) const {
    Store(RowTextSize{0});
    const size_t start = out.size();
    append();
    const auto size = static_cast<RowTextSize>(out.size() - start);
    std::memcpy(out.data() + start - sizeof(size), &size, sizeof(size));
    return Stored::kValue;
  }

  /// Appends the tag, and then the members or items that `append` makes, and their end.
  template <typename Append>
  [[gnu::always_inline]] Stored StoreChildren(Append append) const {
    out.AppendBytesOf(tag);
    if (!append()) return Stored::kFault;
    out.AppendBytesOf(kEndTag);
    return Stored::kValue;
  }

  ByteBuffer& out;
  RowTag tag;
};

class TypedRowEncoder final : public RowEncoder {
 public:
  TypedRowEncoder(const Column& layout, const RowOptions& options) : RowEncoder(layout, options) {}

  bool Encode(const JsonValue& record, ByteBuffer& out, RowNotes& notes) const override {
    if (!StoreMembers(layout_, record, out, notes)) return false;
    if (options_.carry_undeclared && !notes.undeclared.empty()) StoreUndeclared(out, notes);
    out.AppendBytesOf(kEndTag);
    return true;
  }

 private:
  bool StoreMembers(const Column& column, const JsonValue& object, ByteBuffer& out,
                    RowNotes& notes) const {
    for (const JsonValue& member : object) {
      const uint32_t number = column.member_index.Find(member.key());
      if (number == KeyIndex::kAbsent) {
        NoteUndeclared(&column == &layout_, member, notes);
      } else if (StoreValue(column.children[number], member, {out, static_cast<RowTag>(number)},
                            notes) == Stored::kFault) {
        return false;
      }
    }
    return true;
  }

  [[gnu::cold]] void NoteUndeclared(bool top_level, const JsonValue& member,
                                    RowNotes& notes) const {
    if (top_level) notes.undeclared.push_back(&member);
    if (!member.is(JsonKind::kNull) && !(top_level && options_.carry_undeclared)) {
      notes.losses.push_back({&member, kUndeclared});
    }
  }

  void StoreUndeclared(ByteBuffer& out, const RowNotes& notes) const {
    Place{out, static_cast<RowTag>(layout_.children.size())}.StoreText([&] {
      for (const JsonValue* member : notes.undeclared) {
        out.Append(member == notes.undeclared.front() ? '{' : ',');
        out.Append(member->raw_key());
        out.Append(':');
        AppendCompactJson(*member, out);
      }
      out.Append('}');
    });
  }

  bool StoreItems(const Column& item, const JsonValue& array, ByteBuffer& out,
                  RowNotes& notes) const {
    for (const JsonValue& value : array) {
      const Stored stored = StoreValue(item, value, {out, 0}, notes);
      if (stored == Stored::kFault) return false;
      if (stored == Stored::kNull) out.AppendBytesOf(kNullTag);
    }
    return true;
  }

  /// Appends nothing for a null.
  [[gnu::always_inline]] Stored StoreValue(const Column& column, const JsonValue& value,
                                           Place place, RowNotes& notes) const {
    if (value.is(JsonKind::kNull)) return Stored::kNull;
    switch (column.kind) {
      case ColumnKind::kText:
        if (!value.is(JsonKind::kString)) return StoreJson(column, value, place, notes);
        if (value.lone_surrogate) notes.losses.push_back({&value, kLoneSurrogate});
        return place.Store(RowTextSize{value.size}, value.text());
      case ColumnKind::kJson:
        return StoreJson(column, value, place, notes);
      case ColumnKind::kTemporal:
        return StoreDate(column.temporal.value_or(TemporalKind::kDateTime), value, place, notes);
      case ColumnKind::kStruct:
        if (!value.is(JsonKind::kObject)) return Misfit(column, value, "not an object", notes);
        return place.StoreChildren([&] { return StoreMembers(column, value, place.out, notes); });
      case ColumnKind::kList:
        if (!value.is(JsonKind::kArray)) return Misfit(column, value, "not a list", notes);
        return place.StoreChildren(
            [&] { return StoreItems(column.children[0], value, place.out, notes); });
      default:
        if (column.guessed && value.is(JsonKind::kString))
          return StoreCast(column, value, place, notes);
        return StoreBare(column, value, value, place, notes);
    }
  }

  [[gnu::cold]] Stored StoreCast(const Column& column, const JsonValue& string, Place place,
                                 RowNotes& notes) const {
    const JsonValue unquoted = JsonValue::Scalar(KindOfBareToken(string.text()), string.text());
    return StoreBare(column, unquoted, string, place, notes);
  }

  /// A boolean or a number. Remarks name `original`, which `value` may be a cast of.
  [[gnu::always_inline]] Stored StoreBare(const Column& column, const JsonValue& value,
                                          const JsonValue& original, Place place,
                                          RowNotes& notes) const {
    if (column.kind == ColumnKind::kBoolean) {
      if (value.is(JsonKind::kBoolean)) return place.Store(value.is_true());
      return Misfit(column, original, "not a boolean", notes);
    }
    if (column.kind == ColumnKind::kDouble)
      return StoreDouble(column, value, original, place, notes);
    if (!value.is_finite_number()) return Misfit(column, original, "not a finite number", notes);
    if (column.kind == ColumnKind::kInteger) {
      if (const std::optional<int64_t> integer = ToInt64(value)) return place.Store(*integer);
      return Misfit(column, original, "does not fit a 64-bit integer column", notes);
    }
    if (const auto scaled = ToScaled(value, column.scale)) {
      // In halves, or GCC would write two words to the stack and stall as it loads them as one.
      return place.Store(
          std::array{static_cast<uint64_t>(*scaled), static_cast<uint64_t>(*scaled >> 64)});
    }
    return Misfit(column, original, "has more digits than its decimal column", notes);
  }

  Stored StoreDouble(const Column& column, const JsonValue& value, const JsonValue& original,
                     Place place, RowNotes& notes) const {
    if (!value.is_finite_number() && !value.is(JsonKind::kNonFinite)) {
      return Misfit(column, original, "not a number", notes);
    }
    const NearestDouble nearest = ToDouble(value);
    if (nearest.fit == DoubleFit::kFits) return place.Store(nearest.value);
    if (nearest.fit == DoubleFit::kMisfit || column.guessed) {
      return Misfit(column, original, "does not fit a floating-point column", notes);
    }
    notes.losses.push_back({&original, "rounded to the nearest double"});
    return place.Store(nearest.value);
  }

  Stored StoreJson(const Column& column, const JsonValue& value, Place place,
                   RowNotes& notes) const {
    if (CheckFinite(value, notes))
      return place.StoreText([&] { AppendCompactJson(value, place.out); });
    return NullsMisfits(column) ? Misfit(column, value, notes.fault.reason, notes) : Stored::kFault;
  }

  Stored StoreDate(TemporalKind kind, const JsonValue& value, Place place, RowNotes& notes) const {
    if (!options_.month_first && value.is(JsonKind::kString) &&
        Temporal::MayBeDayFirst(value.text())) {
      notes.Fail(value,
                 "its day and month could be either way round; leave it out of source.columns, and "
                 "read it with strptime in the query");
      return Stored::kFault;
    }
    std::optional<Temporal> date = ReadDate(value, kind);
    if (!date) [[unlikely]] {
      if (!AcceptBadDate(value, notes)) return Stored::kFault;
      if (options_.datetime_error_treatment == DatetimeErrorTreatment::kNull) return Stored::kNull;
      date = Temporal::Max();
    }
    if (const std::string_view lost = date->LostInCount(kind); !lost.empty()) {
      notes.losses.push_back({&value, lost});
    }
    if (kind == TemporalKind::kDate) return place.Store(date->DaysSinceEpoch());
    return place.Store(kind == TemporalKind::kTime ? date->MicrosSinceMidnight()
                                                   : date->MicrosSinceEpoch());
  }

  bool NullsMisfits(const Column& column) const {
    return options_.null_for_misfit || column.guessed;
  }

  [[gnu::cold]] Stored Misfit(const Column& column, const JsonValue& value, std::string_view reason,
                              RowNotes& notes) const {
    if (!NullsMisfits(column)) {
      notes.Fail(value, reason);
      return Stored::kFault;
    }
    notes.losses.push_back({&value, reason});
    return Stored::kNull;
  }
};

}  // namespace

std::unique_ptr<RowEncoder> MakeTypedRowEncoder(const Column& layout, const RowOptions& options) {
  return std::make_unique<TypedRowEncoder>(layout, options);
}

}  // namespace sakia
