#include "singer/input/batch_file.h"

#include <utility>

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "format/files/batch_rows.h"
#include "format/read/parquet_file.h"
#include "format/read/text_stream.h"
#include "sakia/error.h"

namespace sakia {
namespace {

constexpr int64_t kBytesAhead = int64_t{8} << 20;

class OneObject final : public Inputs {
 public:
  OneObject(std::shared_ptr<Store> store, ObjectInfo object)
      : store_(std::move(store)), object_(std::move(object)) {}

  std::string Name(size_t /*input*/) const override { return store_->Url(object_.key); }
  int64_t Size(size_t /*input*/) const override { return object_.size; }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(size_t /*input*/, int64_t offset,
                                                     int64_t length) override {
    return store_->Read(object_, offset, length);
  }

 private:
  const std::shared_ptr<Store> store_;
  const ObjectInfo object_;
};

/// Hands out text that comes a piece at a time.
class FileLines : public ByteSource {
 public:
  explicit FileLines(OneObject file) : file_(std::move(file)) {}

  virtual arrow::Status Open() = 0;

  arrow::Result<std::optional<size_t>> Read(std::span<char> bytes, int /*timeout_millis*/) final {
    if (unread_.empty()) ARROW_RETURN_NOT_OK(NextPiece().Value(&unread_));
    const size_t count = unread_.copy(bytes.data(), bytes.size());
    unread_.remove_prefix(count);
    return count;
  }

 protected:
  /// Empty at the end.
  virtual arrow::Result<std::string_view> NextPiece() = 0;

  OneObject file_;

 private:
  std::string_view unread_;
};

class TextLines final : public FileLines {
 public:
  using FileLines::FileLines;

  arrow::Status Open() override { return text_.NextFile().status(); }

 protected:
  arrow::Result<std::string_view> NextPiece() override { return text_.Read(); }

 private:
  TextStream text_{file_, {0}, kBytesAhead};
};

class ParquetLines final : public FileLines {
 public:
  using FileLines::FileLines;

  arrow::Status Open() override {
    ARROW_ASSIGN_OR_RAISE(parquet_, ParquetFile::Open(file_, 0));
    const auto schema = std::make_shared<arrow::Schema>(parquet_->schema());
    ARROW_RETURN_NOT_OK(parquet_->Select(schema));
    auto next = [this] {
      return parquet_->Next().Map([](const Piece& read) { return read.batch; });
    };
    ARROW_ASSIGN_OR_RAISE(batches_, arrow::RecordBatchReader::MakeFromIterator(
                                        arrow::MakeFunctionIterator(next), schema));
    return InContext(file_.Name(0), MakeBatchRows(*batches_, RowForm::kJsonLines).Value(&rows_));
  }

 protected:
  arrow::Result<std::string_view> NextPiece() override {
    ARROW_ASSIGN_OR_RAISE(text_, rows_->NextText());
    return text_ ? std::string_view(*text_) : std::string_view();
  }

 private:
  std::unique_ptr<ParquetFile> parquet_;
  std::shared_ptr<arrow::RecordBatchReader> batches_;
  std::unique_ptr<Rows> rows_;
  std::shared_ptr<arrow::Buffer> text_;
};

}  // namespace

arrow::Result<BatchFile> OpenBatchFile(const BatchFileLocation& location, const std::string& format,
                                       const StoreOptions& options) {
  const size_t name_at = location.url.rfind('/') + 1;
  std::string folder = location.root.empty() ? location.url.substr(0, name_at) : location.root;
  // In the Singer SDK, `file://out` is a relative folder.
  constexpr std::string_view kFile = "file://";
  if (folder.starts_with(kFile) && !folder.starts_with("file://localhost/"))
    folder.erase(0, kFile.size());
  ARROW_ASSIGN_OR_RAISE(auto store, OpenStore(folder.empty() ? "." : folder, options));
  ARROW_ASSIGN_OR_RAISE(ObjectInfo object, store->Stat(location.url.substr(name_at)));
  OneObject file(std::move(store), std::move(object));
  std::string name = file.Name(0);
  std::unique_ptr<FileLines> lines;
  if (format == "parquet") {
    lines = std::make_unique<ParquetLines>(std::move(file));
  } else {
    lines = std::make_unique<TextLines>(std::move(file));
  }
  ARROW_RETURN_NOT_OK(lines->Open());
  return BatchFile{std::move(name), std::move(lines)};
}

}  // namespace sakia
