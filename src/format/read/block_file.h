// A remote file whose reader says in advance which parts it will read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include <arrow/io/interfaces.h>

#include "base/ahead.h"
#include "format/read/reader.h"

namespace sakia {

/// Fetches the announced parts in blocks, ahead of their use, and lets go of each block once it has
/// been read. So memory depends on the number of columns, not on the size of a row group. Any other
/// read is a request of its own.
class BlockFile final : public arrow::io::RandomAccessFile {
 public:
  BlockFile(Inputs& inputs, size_t input);

  /// The groups are read one after the other, and the ranges of a group side by side, each once.
  void Announce(const std::vector<std::vector<arrow::io::ReadRange>>& groups);

  /// Why a fetch failed, with the kind that Parquet's exceptions may lose.
  const arrow::Status& failure() const { return failure_; }

  arrow::Result<int64_t> Read(int64_t length, void* out) override;
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t length) override;
  arrow::Status Seek(int64_t position) override;
  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Result<int64_t> GetSize() override { return inputs_.Size(input_); }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  struct Block {
    int64_t start = INT64_MAX;
    int64_t end = 0;
    int64_t unread = 0;
    double due = 0;  ///< The number of its first group, plus how far into that group it is needed.
    std::shared_ptr<arrow::Buffer> bytes{};
  };

  /// At most `length` bytes from the position on.
  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadSome(int64_t length);
  arrow::Status Await(const Block& block);

  Inputs& inputs_;
  const size_t input_;
  int64_t position_ = 0;
  arrow::Status failure_;
  std::map<int64_t, Block> blocks_;
  std::vector<Block*> by_due_;
  size_t requested_ = 0;
  size_t arrived_ = 0;
  Ahead<std::shared_ptr<arrow::Buffer>> fetches_;
};

}  // namespace sakia
