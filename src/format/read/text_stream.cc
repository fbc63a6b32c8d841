#include "format/read/text_stream.h"

#include <algorithm>

#include "format/read/gunzip.h"
#include "sakia/error.h"

namespace sakia {
namespace {

constexpr int64_t kRangeBytes = 2 << 20;
constexpr size_t kReadBytes = 128 << 10;

/// Null for plain text. By content, since names lie; no UTF-8 text starts with these bytes.
arrow::Result<std::shared_ptr<arrow::util::Decompressor>> DecompressorFor(std::string_view start) {
  if (start.starts_with("\x1f\x8b")) return MakeGunzip();
  if (!start.starts_with("\x28\xb5\x2f\xfd")) return nullptr;
  ARROW_ASSIGN_OR_RAISE(const auto zstd, arrow::util::Codec::Create(arrow::Compression::ZSTD));
  return zstd->MakeDecompressor();
}

}  // namespace

TextStream::TextStream(Inputs& inputs, std::vector<size_t> order, int64_t max_bytes_ahead)
    : inputs_(inputs),
      order_(std::move(order)),
      ranges_(FetchPool(), kMaxFetches, max_bytes_ahead) {}

arrow::Status TextStream::Refill() {
  if (!unread_.empty() || bytes_to_come_ == 0) return arrow::Status::OK();
  while (ranges_.has_room() && ranges_.size() < inputs_.ReadsAtOnce() &&
         files_requested_ < order_.size()) {
    const size_t file = order_[files_requested_];
    const int64_t offset = bytes_requested_;
    const int64_t length = std::min(kRangeBytes, inputs_.Size(file) - offset);
    if (length > 0) {
      ranges_.Push([=, this] { return inputs_.Read(file, offset, length); }, length);
    }
    bytes_requested_ += length;
    if (bytes_requested_ == inputs_.Size(file)) {
      ++files_requested_;
      bytes_requested_ = 0;
    }
  }
  ARROW_ASSIGN_OR_RAISE(range_, ranges_.Pop());
  unread_ = std::string_view(*range_);
  bytes_to_come_ -= range_->size();
  return arrow::Status::OK();
}

std::string_view TextStream::TakeStored(size_t bytes) {
  const std::string_view taken = unread_.substr(0, bytes);
  unread_.remove_prefix(taken.size());
  stored_bytes_ += std::ssize(taken);
  return taken;
}

arrow::Result<bool> TextStream::NextFile() {
  if (files_started_ == order_.size()) return false;
  bytes_to_come_ = inputs_.Size(order_[files_started_++]);
  ARROW_RETURN_NOT_OK(Refill());
  ARROW_ASSIGN_OR_RAISE(decompressor_, DecompressorFor(unread_));
  at_file_start_ = true;
  return true;
}

arrow::Result<std::string_view> TextStream::Read() {
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const std::string_view plain, ReadPlain());
    if (std::exchange(at_file_start_, false)) utf16_ = Utf16Decoder::ForStart(plain);
    if (!utf16_) return plain;
    const arrow::Status status = utf16_->Decode(plain, plain.empty()).Value(&decoded_);
    if (!status.ok()) return InContext(inputs_.Name(input()), status);
    if (!decoded_.empty() || plain.empty()) return decoded_;
  }
}

arrow::Result<std::string_view> TextStream::ReadPlain() {
  if (decompressor_) return Decompress();
  ARROW_RETURN_NOT_OK(Refill());
  return TakeStored(kReadBytes);
}

arrow::Result<std::string_view> TextStream::Decompress() {
  while (true) {
    ARROW_RETURN_NOT_OK(Refill());
    if (decompressor_->IsFinished()) {
      if (unread_.empty()) return unread_;
      ARROW_RETURN_NOT_OK(decompressor_->Reset());  // Another member or frame follows.
    }
    char* const out = plain_.Reserve(kReadBytes);
    const auto step = decompressor_->Decompress(std::ssize(unread_),
                                                reinterpret_cast<const uint8_t*>(unread_.data()),
                                                kReadBytes, reinterpret_cast<uint8_t*>(out));
    if (!step.ok()) return InContext(inputs_.Name(input()), step.status());
    TakeStored(step->bytes_read);
    if (step->bytes_written > 0) return std::string_view(out, step->bytes_written);
    if (step->bytes_read == 0 && !decompressor_->IsFinished()) {
      return arrow::Status::Invalid(inputs_.Name(input()), ": the compressed data is cut short");
    }
  }
}

}  // namespace sakia
