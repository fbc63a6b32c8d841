#include "format/rows/arrow_builder.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/bit_util.h>

#include "base/byte_buffer.h"
#include "format/rows/typed_rows.h"

namespace sakia {
namespace {

/// One part in this many of the rows' bytes shows how much text each column will get.
constexpr size_t kSampleParts = 32;

/// How a column's values lie in memory.
enum class Shape : uint8_t { kBit, kBytes4, kBytes8, kBytes16, kText, kStruct, kList };

Shape ShapeOf(const Column& column) {
  switch (column.kind) {
    case ColumnKind::kBoolean:
      return Shape::kBit;
    case ColumnKind::kDecimal:
      return Shape::kBytes16;
    case ColumnKind::kText:
    case ColumnKind::kJson:
      return Shape::kText;
    case ColumnKind::kStruct:
      return Shape::kStruct;
    case ColumnKind::kList:
      return Shape::kList;
    default:
      return column.temporal == TemporalKind::kDate ? Shape::kBytes4 : Shape::kBytes8;
  }
}

/// Of the buffer that holds the values, or their offsets.
size_t BytesFor(Shape shape, size_t slots) {
  switch (shape) {
    case Shape::kBit:
      return (slots + 7) / 8;
    case Shape::kBytes4:
      return slots * 4;
    case Shape::kBytes8:
      return slots * 8;
    case Shape::kBytes16:
      return slots * 16;
    case Shape::kStruct:
      return 0;
    default:
      return (slots + 1) * sizeof(int32_t);
  }
}

template <typename T>
T Take(const char*& in) {
  T value;
  std::memcpy(&value, in, sizeof(T));
  in += sizeof(T);
  return value;
}

void OrBit(const ByteBuffer& bits, size_t slot, bool value) {
  reinterpret_cast<uint8_t*>(bits.data())[slot / 8] |= static_cast<uint8_t>(value) << (slot % 8);
}

}  // namespace

int64_t ArrowBytesPerEmptyRow(const Column& layout) {
  const Shape shape = ShapeOf(layout);
  auto bytes = static_cast<int64_t>(BytesFor(shape, 1) - BytesFor(shape, 0));
  if (shape == Shape::kStruct) {
    for (const Column& member : layout.children) bytes += ArrowBytesPerEmptyRow(member);
  }
  return bytes;
}

// Every slot starts as null, so a value that a row lacks costs nothing. For the same reason text
// and lists note their lengths, which become offsets at the end.
class ArrowBuilder::ColumnData {
 public:
  explicit ColumnData(const Column& column) : shape_(ShapeOf(column)), column_(&column) {
    children_.reserve(column.children.size());
    for (const Column& child : column.children) children_.emplace_back(child);
    GrowTo(0);
  }

  void GrowTo(size_t slots) {
    capacity_ = slots;
    validity_.ZeroFillTo(BytesFor(Shape::kBit, slots));
    values_.ZeroFillTo(BytesFor(shape_, slots));
    if (shape_ != Shape::kStruct) return;
    for (ColumnData& member : children_) member.GrowTo(slots);
  }

  /// Makes room for `factor` times the text so far, which spares it most of its moves.
  void ExpectText(double factor) {
    text_.Reserve(static_cast<size_t>(static_cast<double>(text_.size()) * factor));
    for (ColumnData& child : children_) child.ExpectText(factor);
  }

  const char* ReadMembers(const char* in, size_t slot) {
    for (auto tag = Take<RowTag>(in); tag != kEndTag; tag = Take<RowTag>(in)) {
      in = children_[tag].Read(in, slot);
    }
    return in;
  }

  std::shared_ptr<arrow::ArrayData> Finish(const std::shared_ptr<arrow::DataType>& type,
                                           size_t length, const Stamps& stamps) {
    validity_.Truncate(BytesFor(Shape::kBit, length));
    values_.Truncate(BytesFor(shape_, length));
    if (shape_ == Shape::kText || shape_ == Shape::kList) {
      std::partial_sum(offsets(), offsets() + length + 1, offsets());
    }
    if (column_->stamp != Stamp::kNone) {
      std::fill_n(reinterpret_cast<int64_t*>(values_.data()), length,
                  stamps.of(column_->stamp).time_since_epoch().count());
    }
    auto data = arrow::ArrayData::Make(type, static_cast<int64_t>(length), {validity_.Finish()});
    data->GetNullCount();  // Parquet's writer is quicker where it is known that there are none.
    if (shape_ != Shape::kStruct) data->buffers.push_back(values_.Finish());
    if (shape_ == Shape::kText) data->buffers.push_back(text_.Finish());
    for (int i = 0; ColumnData& child : children_) {
      data->child_data.push_back(
          child.Finish(type->field(i++)->type(), shape_ == Shape::kList ? items_ : length, stamps));
    }
    return data;
  }

 private:
  int32_t* offsets() const { return reinterpret_cast<int32_t*>(values_.data()); }

  template <size_t Bytes>
  const char* ReadFixed(const char* in, size_t slot) {
    std::memcpy(values_.data() + slot * Bytes, in, Bytes);
    return in + Bytes;
  }

  [[gnu::always_inline]] const char* Read(const char* in, size_t slot) {
    OrBit(validity_, slot, true);
    switch (shape_) {
      case Shape::kBit:
        OrBit(values_, slot, Take<bool>(in));
        return in;
      case Shape::kBytes4:
        return ReadFixed<4>(in, slot);
      case Shape::kBytes8:
        return ReadFixed<8>(in, slot);
      case Shape::kBytes16:
        return ReadFixed<16>(in, slot);
      case Shape::kText: {
        const auto size = Take<RowTextSize>(in);
        offsets()[slot + 1] = static_cast<int32_t>(size);
        text_.Append({in, size});
        return in + size;
      }
      case Shape::kStruct:
        return ReadMembers(in, slot);
      default:
        return ReadItems(in, slot);
    }
  }

  [[gnu::noinline]] const char* ReadItems(const char* in, size_t slot) {
    ColumnData& item = children_.front();
    const size_t first = items_;
    for (auto tag = Take<RowTag>(in); tag != kEndTag; tag = Take<RowTag>(in), ++items_) {
      if (items_ == item.capacity_) item.GrowTo(std::max(capacity_, 2 * items_));
      if (tag != kNullTag) in = item.Read(in, items_);
    }
    offsets()[slot + 1] = static_cast<int32_t>(items_ - first);
    return in;
  }

  Shape shape_;
  ByteBuffer validity_;
  ByteBuffer values_;
  ByteBuffer text_;
  std::vector<ColumnData> children_;
  const Column* column_;
  size_t capacity_ = 0;
  size_t items_ = 0;

  friend class ArrowBuilder;
};

ArrowBuilder::ArrowBuilder(const Column& layout, int64_t max_rows, size_t expected_bytes)
    : root_(std::make_unique<ColumnData>(layout)),
      max_rows_(max_rows),
      expected_bytes_(expected_bytes) {
  root_->GrowTo(static_cast<size_t>(max_rows));
}

ArrowBuilder::~ArrowBuilder() = default;

void ArrowBuilder::Append(std::string_view& rows) {
  if (!sampled_) {
    const size_t sample_bytes = expected_bytes_ / kSampleParts + 1;
    AppendRows(rows, sample_bytes - bytes_);
    if (bytes_ < sample_bytes) return;
    sampled_ = true;
    root_->ExpectText(1.1 * static_cast<double>(expected_bytes_) / static_cast<double>(bytes_));
  }
  AppendRows(rows, SIZE_MAX);
}

void ArrowBuilder::AppendRows(std::string_view& rows, size_t enough_bytes) {
  const char* in = rows.data();
  const char* const end = in + std::min(rows.size(), enough_bytes);
  for (; in < end && !full(); ++rows_) in = root_->ReadMembers(in, static_cast<size_t>(rows_));
  bytes_ += in - rows.data();
  rows = {in, rows.end()};
}

std::shared_ptr<arrow::RecordBatch> ArrowBuilder::Finish(const Stamps& stamps) {
  const std::shared_ptr<arrow::DataType> type = root_->column_->ArrowType();
  const auto data = root_->Finish(type, static_cast<size_t>(rows_), stamps);
  return arrow::RecordBatch::Make(arrow::schema(type->fields()), rows_, data->child_data);
}

}  // namespace sakia
