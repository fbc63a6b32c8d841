#include "store/body.h"

#include <algorithm>
#include <utility>

#include <arrow/result.h>

#include "base/allocator.h"

namespace sakia {
namespace {

constexpr size_t kMinKeptBytes = 4 << 10;
// Blocks double between these sizes, so that a small object pays for little.
constexpr int64_t kMinBlockBytes = 4 << 10;
constexpr int64_t kMaxBlockBytes = 256 << 10;

}  // namespace

arrow::Result<Body> Body::Of(std::string text) {
  const std::shared_ptr<arrow::Buffer> buffer = arrow::Buffer::FromString(std::move(text));
  Body body;
  ARROW_RETURN_NOT_OK(body.Append(BytesOf(*buffer), buffer));
  return body;
}

arrow::Status Body::Append(Bytes bytes, const std::shared_ptr<arrow::Buffer>& owner) {
  if (owner && bytes.size() >= kMinKeptBytes) {
    owners_.push_back(owner);
    AddPiece(bytes);
    return arrow::Status::OK();
  }
  while (!bytes.empty()) {
    if (room_.empty()) {
      const int64_t wanted = std::max<int64_t>(copied_bytes_, std::ssize(bytes));
      ARROW_ASSIGN_OR_RAISE(
          auto block, arrow::AllocateBuffer(std::clamp(wanted, kMinBlockBytes, kMaxBlockBytes),
                                            kHeapAlignment));
      room_ = {block->mutable_data(), static_cast<size_t>(block->size())};
      owners_.push_back(std::move(block));
    }
    const size_t count = std::min(bytes.size(), room_.size());
    std::ranges::copy(bytes.first(count), room_.begin());
    AddPiece(room_.first(count));
    copied_bytes_ += static_cast<int64_t>(count);
    room_ = room_.subspan(count);
    bytes = bytes.subspan(count);
  }
  return arrow::Status::OK();
}

void Body::Append(const Body& other) {
  owners_.insert(owners_.end(), other.owners_.begin(), other.owners_.end());
  for (const Bytes piece : other.pieces_) AddPiece(piece);
}

void Body::AddPiece(Bytes bytes) {
  size_ += std::ssize(bytes);
  if (!pieces_.empty() && std::to_address(pieces_.back().end()) == bytes.data()) {
    pieces_.back() = {pieces_.back().data(), pieces_.back().size() + bytes.size()};
  } else {
    pieces_.push_back(bytes);
  }
}

size_t BodyReader::Read(std::span<uint8_t> out) {
  size_t done = 0;
  while (done < out.size()) {
    if (unread_.empty()) {
      if (pieces_.empty()) break;
      unread_ = pieces_.front();
      pieces_ = pieces_.subspan(1);
    }
    const size_t count = std::min(out.size() - done, unread_.size());
    std::ranges::copy(unread_.first(count), out.data() + done);
    unread_ = unread_.subspan(count);
    done += count;
  }
  return done;
}

}  // namespace sakia
