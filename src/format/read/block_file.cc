#include "format/read/block_file.h"

#include <algorithm>
#include <cstring>

#include <arrow/buffer.h>

namespace sakia {
namespace {

constexpr int64_t kBlockBytes = 1 << 20;
constexpr size_t kBlocksAhead = 12;

}  // namespace

BlockFile::BlockFile(Inputs& inputs, size_t input)
    : inputs_(inputs), input_(input), fetches_(FetchPool(), kBlocksAhead) {}

void BlockFile::Announce(const std::vector<std::vector<arrow::io::ReadRange>>& groups) {
  for (double group_number = 0; const auto& group : groups) {
    for (const auto [offset, length] : group) {
      if (offset < 0 || length < 0 || length > inputs_.Size(input_) - offset) continue;
      for (int64_t start = offset; start < offset + length;) {
        const int64_t end = std::min(offset + length, (start / kBlockBytes + 1) * kBlockBytes);
        const double due =
            group_number + static_cast<double>(start - offset) / static_cast<double>(length);
        Block& block = blocks_.try_emplace(start / kBlockBytes, Block{.due = due}).first->second;
        block = {std::min(block.start, start), std::max(block.end, end), block.unread + end - start,
                 std::min(block.due, due)};
        start = end;
      }
    }
    ++group_number;
  }
  for (auto& [number, block] : blocks_) by_due_.push_back(&block);
  std::ranges::stable_sort(by_due_, {}, &Block::due);
}

arrow::Status BlockFile::Await(const Block& block) {
  while (!block.bytes) {
    for (; requested_ < by_due_.size() && fetches_.has_room(); ++requested_) {
      const Block& next = *by_due_[requested_];
      fetches_.Push([this, start = next.start, length = next.end - next.start] {
        return inputs_.Read(input_, start, length);
      });
    }
    ARROW_ASSIGN_OR_RAISE(by_due_[arrived_++]->bytes, fetches_.Pop());
  }
  return arrow::Status::OK();
}

arrow::Result<std::shared_ptr<arrow::Buffer>> BlockFile::ReadSome(int64_t length) {
  ARROW_RETURN_NOT_OK(failure_);
  const auto found = blocks_.find(position_ / kBlockBytes);
  if (found == blocks_.end() || found->second.unread <= 0 || position_ < found->second.start ||
      position_ >= found->second.end) {
    return inputs_.Read(input_, position_, length);
  }
  Block& block = found->second;
  ARROW_RETURN_NOT_OK(Await(block));
  auto part = arrow::SliceBuffer(block.bytes, position_ - block.start,
                                 std::min(length, block.end - position_));
  block.unread -= part->size();
  if (block.unread <= 0) block.bytes = nullptr;
  return part;
}

arrow::Result<int64_t> BlockFile::Read(int64_t length, void* out) {
  length = std::clamp<int64_t>(inputs_.Size(input_) - position_, 0, length);
  for (int64_t done = 0; done < length;) {
    const auto part = ReadSome(length - done);
    failure_ = part.status();
    ARROW_RETURN_NOT_OK(failure_);
    std::memcpy(static_cast<char*>(out) + done, (*part)->data(), (*part)->size());
    done += (*part)->size();
    position_ += (*part)->size();
  }
  return length;
}

arrow::Result<std::shared_ptr<arrow::Buffer>> BlockFile::Read(int64_t length) {
  ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Buffer> buffer, arrow::AllocateBuffer(length));
  ARROW_ASSIGN_OR_RAISE(length, Read(length, buffer->mutable_data()));
  return arrow::SliceBuffer(buffer, 0, length);
}

arrow::Status BlockFile::Seek(int64_t position) {
  if (position < 0) return arrow::Status::Invalid("an offset is negative");
  position_ = position;
  return arrow::Status::OK();
}

}  // namespace sakia
