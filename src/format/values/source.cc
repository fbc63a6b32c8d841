#include "format/values/source.h"

#include <limits>

#include <arrow/buffer.h>
#include <arrow/util/binary_view_util.h>
#include <arrow/util/float16.h>

namespace sakia::values {
namespace {

using arrow::Type;

const uint8_t* BufferOf(const arrow::ArrayData& data, size_t index) {
  return index < data.buffers.size() && data.buffers[index] ? data.buffers[index]->data() : nullptr;
}

std::string_view View(const uint8_t* bytes, int64_t begin, int64_t end) {
  return {reinterpret_cast<const char*>(bytes) + begin, static_cast<size_t>(end - begin)};
}

}  // namespace

void Source::Bind(const arrow::ArrayData& data) {
  indices_ = index_layout_ == Type::NA ? nullptr : &data;
  data_ = indices_ ? data.dictionary.get() : &data;
  offset_ = data_->offset;
  validity_ = data_->MayHaveNulls() ? BufferOf(*data_, 0) : nullptr;
  values_ = BufferOf(*data_, 1);
  extra_ = BufferOf(*data_, 2);
  for (size_t i = 0; i < children_.size(); ++i) children_[i].Bind(*data_->child_data[i]);
}

int64_t Source::LookUp(int64_t row) const {
  if (indices_->IsNull(row)) return kNull;
  return ReadInteger(index_layout_, BufferOf(*indices_, 1), row + indices_->offset);
}

int64_t Source::ReadInteger(Type::type layout, const uint8_t* values, int64_t at) {
  switch (layout) {
    case Type::INT8:
      return LoadFrom<int8_t>(values, at);
    case Type::UINT8:
      return LoadFrom<uint8_t>(values, at);
    case Type::INT16:
      return LoadFrom<int16_t>(values, at);
    case Type::UINT16:
      return LoadFrom<uint16_t>(values, at);
    case Type::INT32:
      return LoadFrom<int32_t>(values, at);
    case Type::UINT32:
      return LoadFrom<uint32_t>(values, at);
    default:
      return LoadFrom<int64_t>(values, at);
  }
}

double Source::NarrowRealAt(int64_t at) const {
  if (layout_ == Type::FLOAT) return Load<float>(at);
  return arrow::util::Float16::FromBits(Load<uint16_t>(at)).ToDouble();
}

std::string_view Source::BytesAt(int64_t at) const {
  switch (layout_) {
    case Type::STRING:
    case Type::BINARY:
      return View(extra_, Load<int32_t>(at), Load<int32_t>(at + 1));
    case Type::LARGE_STRING:
    case Type::LARGE_BINARY:
      return View(extra_, Load<int64_t>(at), Load<int64_t>(at + 1));
    case Type::STRING_VIEW:
    case Type::BINARY_VIEW:
      return arrow::util::FromBinaryView(
          reinterpret_cast<const arrow::BinaryViewType::c_type*>(values_)[at],
          data_->buffers.data() + 2);
    default:
      return View(values_, at * width_, (at + 1) * width_);
  }
}

Ticks Source::ToTicks(int64_t count) const {
  if (micros_per_count_ != 0) return {Int128{count} * micros_per_count_};
  const auto nanos = static_cast<int>(count % 1000);
  return nanos < 0 ? Ticks{count / 1000 - 1, nanos + 1000} : Ticks{count / 1000, nanos};
}

Ticks Source::TicksAt(int64_t at) const { return ToTicks(CountAt(at)); }

int Source::InfinityAt(int64_t at) const {
  const int64_t infinity =
      width_ == 8 ? std::numeric_limits<int64_t>::max() : std::numeric_limits<int32_t>::max();
  const int64_t count = CountAt(at);
  return static_cast<int>(count == infinity) - static_cast<int>(count == -infinity);
}

Interval Source::IntervalAt(int64_t at) const {
  switch (layout_) {
    case Type::INTERVAL_MONTHS:
      return {Load<int32_t>(at), 0, {}};
    case Type::INTERVAL_DAY_TIME:
      return {0, Load<int32_t>(2 * at), ToTicks(Load<int32_t>(2 * at + 1))};
    case Type::INTERVAL_MONTH_DAY_NANO:
      return {Load<int32_t>(4 * at), Load<int32_t>(4 * at + 1), ToTicks(Load<int64_t>(2 * at + 1))};
    default:
      return {0, 0, TicksAt(at)};
  }
}

Range Source::RangeAt(int64_t at) const {
  switch (layout_) {
    case Type::FIXED_SIZE_LIST:
      return {at * width_, (at + 1) * width_};
    case Type::LARGE_LIST:
      return {Load<int64_t>(at), Load<int64_t>(at + 1)};
    case Type::LIST_VIEW:
      return {Load<int32_t>(at), Load<int32_t>(at) + LoadFrom<int32_t>(extra_, at)};
    case Type::LARGE_LIST_VIEW:
      return {Load<int64_t>(at), Load<int64_t>(at) + LoadFrom<int64_t>(extra_, at)};
    default:
      return {Load<int32_t>(at), Load<int32_t>(at + 1)};
  }
}

}  // namespace sakia::values
