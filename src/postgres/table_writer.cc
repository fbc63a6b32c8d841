#include "postgres/table_writer.h"

#include <charconv>
#include <format>

#include <arrow/record_batch.h>

#include "base/guard.h"
#include "postgres/client/connection.h"
#include "postgres/client/sql.h"
#include "postgres/table/prepare.h"
#include "postgres/table/row_encoder.h"
#include "postgres/table/stage.h"
#include "sakia/error.h"

namespace sakia::postgres {
namespace {

/// One such buffer is filled while another is sent.
constexpr size_t kBufferBytes = size_t{256} << 10;

arrow::Status InTable(const TableName& table, const arrow::Status& status) {
  return status.ok() ? status : InContext("table " + table.ToString(), status);
}

}  // namespace

class TableWriter::Impl final : public CopyOwner {
 public:
  Impl(Database& database, const arrow::Schema& schema, LoadOptions options)
      : database_(database), schema_(schema), options_(std::move(options)) {}

  ~Impl() override {
    if (connection().copy_owner() == this) connection().AbortCopy();
  }

  /// Runs one call of the writer. After a failure, every call repeats it.
  template <typename Step>
  arrow::Status Run(const Step& step) {
    if (!failure_.ok()) return failure_;
    const arrow::Status status = Guard(step);
    if (failure_.ok()) failure_ = InTable(options_.table, status);
    return failure_;
  }

  arrow::Status Open() {
    if (!connection().in_transaction()) return arrow::Status::Invalid("a load needs a transaction");
    ++connection().unfinished_writers;
    ARROW_ASSIGN_OR_RAISE(input_, Input::Make(schema_, options_));
    ARROW_ASSIGN_OR_RAISE(const Table table, PrepareTable(connection(), input_, options_));
    ARROW_ASSIGN_OR_RAISE(encoder_, RowEncoder::Make(input_, table));
    if (options_.mode == WriteMode::kUpsert || !table.takes_copy ||
        std::ranges::any_of(encoder_.fields(), &Field::needs_cast)) {
      ARROW_RETURN_NOT_OK(
          stage_.emplace(connection(), options_, input_, encoder_.fields()).Create());
    }
    freeze_ = table.is_new && !stage_;
    return BeginCopy();
  }

  arrow::Status Write(const arrow::RecordBatch& batch) {
    if (!std::ranges::equal(batch.schema()->fields(), schema_.fields(), [](auto& one, auto& other) {
          return one->type()->Equals(*other->type());
        })) {
      return arrow::Status::Invalid("the types of the rows changed during the load");
    }
    encoder_.Bind(batch);
    const int64_t first = counts_.rows;
    for (int64_t row = 0; row < batch.num_rows();) {
      arrow::Status status = encoder_.Append(row, kBufferBytes, buffer_);
      counts_.rows = first + row;
      if (!status.ok()) {
        failed_row_ = counts_.rows;
        return status;
      }
      if (buffer_.size() >= kBufferBytes) ARROW_RETURN_NOT_OK(Send());
    }
    return arrow::Status::OK();
  }

  arrow::Status Finish() {
    if (!buffer_.empty()) ARROW_RETURN_NOT_OK(Send());
    if (connection().copy_owner() == this) ARROW_RETURN_NOT_OK(connection().EndCopy());
    if (stage_) {
      ARROW_ASSIGN_OR_RAISE(counts_.rows_stored, stage_->Merge(failed_row_));
    }
    --connection().unfinished_writers;
    return arrow::Status::OK();
  }

  arrow::Status CopyEnded(const arrow::Result<int64_t>& rows) override {
    if (!rows.ok()) return failure_ = InTable(options_.table, Locate(rows.status()));
    counts_.rows_stored += *rows;
    first_row_of_copy_ = rows_sent_;
    return arrow::Status::OK();
  }

  const LoadCounts& counts() const { return counts_; }
  std::optional<int64_t> failed_row() const { return failed_row_; }

 private:
  Connection& connection() { return database_.connection(); }
  const TableName& CopyTable() const { return stage_ ? stage_->table() : options_.table; }
  std::string CopyColumn(size_t field) const {
    return stage_ ? Stage::ColumnName(field) : encoder_.fields()[field].column.name;
  }

  arrow::Status BeginCopy() {
    std::vector<std::string> columns(encoder_.fields().size());
    for (size_t i = 0; i < columns.size(); ++i) columns[i] = Quote(CopyColumn(i));
    return connection().BeginCopy(std::format("COPY {} ({}) FROM STDIN (FORMAT binary, FREEZE {})",
                                              Quote(CopyTable()), Join(columns), freeze_),
                                  *this);
  }

  arrow::Status Send() {
    if (connection().copy_owner() != this) ARROW_RETURN_NOT_OK(BeginCopy());
    counts_.bytes_sent += static_cast<int64_t>(buffer_.size());
    rows_sent_ = counts_.rows;
    return connection().SendCopyRows(buffer_);
  }

  /// The server says where a COPY failed only in words: `COPY orders, line 7, column total`.
  arrow::Status Locate(const arrow::Status& status) {
    const std::string_view context = connection().diagnosis().context;
    const std::string lead = std::format("COPY {}, line ", CopyTable().name);
    const size_t start = context.rfind(lead);
    if (start == std::string_view::npos || MayPass(status)) return status;
    int64_t line = 0;
    const std::string_view rest(
        std::from_chars(context.begin() + start + lead.size(), context.end(), line).ptr,
        context.end());
    failed_row_ = first_row_of_copy_ + line - 1;
    for (size_t i = 0; i < encoder_.fields().size(); ++i) {
      if (rest != ", column " + CopyColumn(i)) continue;
      return InContext(encoder_.fields()[i].Describe(), status);
    }
    return status;
  }

  Database& database_;
  const arrow::Schema schema_;
  const LoadOptions options_;
  Input input_;
  RowEncoder encoder_;
  std::optional<Stage> stage_;
  /// Frozen rows spare the first reader, and then VACUUM, from writing every page again.
  bool freeze_ = false;

  ByteBuffer buffer_;
  LoadCounts counts_;
  int64_t rows_sent_ = 0;
  int64_t first_row_of_copy_ = 0;
  arrow::Status failure_;
  std::optional<int64_t> failed_row_;
};

arrow::Result<std::unique_ptr<TableWriter>> TableWriter::Open(Database& database,
                                                              const arrow::Schema& schema,
                                                              const LoadOptions& options) {
  auto impl = std::make_unique<Impl>(database, schema, options);
  ARROW_RETURN_NOT_OK(impl->Run([&] { return impl->Open(); }));
  return std::unique_ptr<TableWriter>(new TableWriter(std::move(impl)));
}

TableWriter::TableWriter(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}

TableWriter::~TableWriter() = default;

arrow::Status TableWriter::Write(const arrow::RecordBatch& batch) {
  return impl_->Run([&] { return impl_->Write(batch); });
}

arrow::Result<LoadCounts> TableWriter::Finish() {
  ARROW_RETURN_NOT_OK(impl_->Run([&] { return impl_->Finish(); }));
  return impl_->counts();
}

std::optional<int64_t> TableWriter::failed_row() const { return impl_->failed_row(); }

}  // namespace sakia::postgres
