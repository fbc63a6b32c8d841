#include "format/read/text_reader.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>

#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "base/ahead.h"
#include "format/json/spelling.h"
#include "format/read/chunk_stream.h"
#include "format/read/csv_records.h"
#include "format/read/json_records.h"
#include "format/read/record_types.h"
#include "format/rows/arrow_builder.h"
#include "format/rows/encoder.h"
#include "sakia/error.h"

namespace sakia {
namespace {

constexpr int64_t kFetchAheadBytes = 24 << 20;
constexpr int64_t kParseAheadBytes = 16 << 20;
constexpr int64_t kStartBytes = 2 << 20;
constexpr size_t kStartFiles = 32;
constexpr int64_t kMaxPieceRows = 2048;
constexpr int64_t kMaxPieceBytes = 4 << 20;

/// What one pass does with each record.
struct Job {
  Inputs& inputs;
  const ReadOptions& options;
  bool infer;
  const RowEncoder* encoder;  ///< Null in a survey.
};

struct Parsed {
  RecordTypes types;
  ByteBuffer rows{};
  std::deque<Piece::Origin> origins{};
  int64_t row_count = 0;
  int64_t stored_bytes = 0;
};

arrow::Status Encode(const Job& job, const JsonValue& record, RowNotes& notes, ByteBuffer& rows) {
  notes.Clear();
  const Remark* remark = job.encoder->Encode(record, rows, notes) ? nullptr : &notes.fault;
  // Nothing is lost with a column that is not wanted, or with a CSV cell that is empty.
  auto unwanted = notes.undeclared.begin();
  for (const Remark& loss : notes.losses) {
    while (unwanted != notes.undeclared.end() && *unwanted < loss.value) ++unwanted;
    const bool wanted = unwanted == notes.undeclared.end() || *unwanted != loss.value;
    if (!remark && wanted && loss.value->raw_size > 0) remark = &loss;
  }
  if (!remark) return arrow::Status::OK();
  return arrow::Status::Invalid("column '", JsonPath(record, *remark->value), "' is ",
                                Excerpt(*remark->value), ": ", remark->reason);
}

arrow::Result<Parsed> Parse(const Job& job, const ChunkBatch& batch) {
  Parsed parsed{.types = RecordTypes(job.options), .stored_bytes = batch.stored_bytes};
  JsonParser parser;
  RowNotes notes;
  const RecordVisitor visit = [&](const JsonValue& record) {
    ++parsed.row_count;
    if (job.infer) ARROW_RETURN_NOT_OK(parsed.types.Observe(record));
    return job.encoder ? Encode(job, record, notes, parsed.rows) : arrow::Status::OK();
  };
  if (job.encoder) parsed.rows.Reserve(batch.text_bytes);
  for (const Chunk& chunk : batch.chunks) {
    for (size_t i = 0; chunk.header && i < chunk.header->names.size(); ++i) {
      if (!chunk.header->unnamed[i]) parsed.types.AddColumn(chunk.header->names[i]);
    }
    const int64_t rows_before = parsed.row_count;
    const arrow::Status status = job.options.format == Format::kCsv
                                     ? VisitCsvRecords(chunk, visit)
                                     : VisitJsonRecords(chunk, job.options, parser, visit);
    if (!status.ok()) return InContext(job.inputs.Name(chunk.input), status);
    parsed.origins.push_back({chunk.input, parsed.row_count - rows_before});
  }
  return parsed;
}

/// Parses on all cores, and gives the results in order.
class Pass {
 public:
  Pass(const Job& job, std::vector<size_t> order, bool look_ahead)
      : job_(job),
        chunks_(job.inputs, job.options, std::move(order),
                look_ahead ? kFetchAheadBytes : kStartBytes),
        parsed_(ComputePool(), look_ahead ? 2 * UsableCores() : 1, kParseAheadBytes) {}

  arrow::Result<std::optional<Parsed>> Next() {
    while (!all_cut_ && parsed_.has_room()) {
      ARROW_ASSIGN_OR_RAISE(ChunkBatch batch, chunks_.Next());
      all_cut_ = batch.chunks.empty();
      if (all_cut_) break;
      const int64_t bytes = batch.text_bytes;
      text_bytes_ += bytes;
      parsed_.Push([this, batch = std::move(batch)] { return Parse(job_, batch); }, bytes);
    }
    if (parsed_.empty()) return std::nullopt;
    return parsed_.Pop();
  }

  int64_t text_bytes() const { return text_bytes_; }

 private:
  const Job job_;
  ChunkStream chunks_;
  Ahead<Parsed> parsed_;
  int64_t text_bytes_ = 0;
  bool all_cut_ = false;
};

/// Gives `data` a type with the same layout, or the null type.
void Retype(arrow::ArrayData& data, const std::shared_ptr<arrow::DataType>& type) {
  if (type->id() == arrow::Type::NA)
    data = arrow::ArrayData(type, data.length, {nullptr}, data.length);
  data.type = type;
  for (int i = 0; const auto& child : data.child_data) Retype(*child, type->field(i++)->type());
}

class TextScan final : public Scan {
 public:
  /// `unproven` is null once the types are those of all the input.
  TextScan(Inputs& inputs, const ReadOptions& options, std::vector<size_t> order, Column layout,
           std::shared_ptr<arrow::Schema> schema, const RecordTypes* unproven)
      : layout_(std::move(layout)),
        schema_(std::move(schema)),
        encoder_(RowEncoder::Make(
            layout_, {.form = RowForm::kArrow, .null_for_misfit = true, .month_first = false})),
        max_rows_(std::clamp<int64_t>(kMaxPieceBytes / (ArrowBytesPerEmptyRow(layout_) + 1), 1,
                                      kMaxPieceRows)),
        pass_({inputs, options, unproven != nullptr, encoder_.get()}, std::move(order), true) {
    if (!unproven) return;
    seen_ = *unproven;
    expected_ = unproven->Schema();
  }

  arrow::Result<Piece> Next() override {
    while (unread_.empty()) {
      ARROW_ASSIGN_OR_RAISE(parsed_, pass_.Next());
      if (!parsed_) return Piece{};
      if (seen_) {
        ARROW_RETURN_NOT_OK(seen_->Merge(parsed_->types));
        if (!seen_->Schema()->Equals(*expected_)) {
          return arrow::Status::Invalid("a column is new or wider than at the start of the input");
        }
      }
      unread_ = parsed_->rows.view();
    }
    return parsed_ ? Build(*parsed_) : Piece{};
  }

 private:
  Piece Build(Parsed& parsed) {
    const int64_t rows = std::min(max_rows_, parsed.row_count);
    ArrowBuilder builder(layout_, rows, unread_.size() * rows / parsed.row_count);
    builder.Append(unread_);
    const arrow::ArrayDataVector columns = builder.Finish({})->column_data();
    for (int i = 0; const auto& column : columns) Retype(*column, schema_->field(i++)->type());

    Piece piece{arrow::RecordBatch::Make(schema_, rows, columns),
                {},
                parsed.stored_bytes * rows / parsed.row_count};
    parsed.stored_bytes -= piece.stored_bytes;
    parsed.row_count -= rows;
    for (int64_t left = rows; left > 0;) {
      Piece::Origin& origin = parsed.origins.front();
      const int64_t taken = std::min(left, origin.rows);
      piece.origins.push_back({origin.input, taken});
      left -= taken;
      origin.rows -= taken;
      if (origin.rows == 0) parsed.origins.pop_front();
    }
    return piece;
  }

  const Column layout_;
  const std::shared_ptr<arrow::Schema> schema_;
  const std::unique_ptr<RowEncoder> encoder_;
  const int64_t max_rows_;
  Pass pass_;
  std::optional<RecordTypes> seen_;
  std::shared_ptr<arrow::Schema> expected_;
  std::optional<Parsed> parsed_;
  std::string_view unread_;
};

class TextReader final : public Reader {
 public:
  TextReader(Inputs& inputs, ReadOptions options)
      : inputs_(inputs), options_(std::move(options)), types_(options_) {}

  arrow::Result<bool> Survey(const std::vector<size_t>& inputs, Extent extent) override {
    const bool all = extent == Extent::kAll;
    std::vector<size_t> order = inputs;
    if (!all && order.size() > kStartFiles) order.resize(kStartFiles);
    proven_ = order.size() == inputs.size();
    types_ = RecordTypes(options_);
    Pass pass({inputs_, options_, true, nullptr}, std::move(order), all);
    while (true) {
      ARROW_ASSIGN_OR_RAISE(const std::optional<Parsed> parsed, pass.Next());
      if (!parsed) break;
      ARROW_RETURN_NOT_OK(types_.Merge(parsed->types));
      if (!all && pass.text_bytes() >= kStartBytes) {
        proven_ = false;
        break;
      }
    }
    for (const Column& column : options_.declared) types_.AddColumn(column.name);
    return proven_;
  }

  std::shared_ptr<arrow::Schema> schema() const override { return types_.Schema(); }

  std::unique_ptr<Scan> Open(std::vector<size_t> inputs,
                             const std::vector<int>& columns) const override {
    const std::vector<Column> all_columns = types_.Columns();
    const std::shared_ptr<arrow::Schema> all_fields = schema();
    Column layout{.kind = ColumnKind::kStruct};
    arrow::FieldVector fields;
    for (const int column : columns) {
      layout.SetMember(all_columns[column]);
      fields.push_back(all_fields->field(column));
    }
    return std::make_unique<TextScan>(inputs_, options_, std::move(inputs), std::move(layout),
                                      arrow::schema(fields), proven_ ? nullptr : &types_);
  }

 private:
  Inputs& inputs_;
  const ReadOptions options_;
  RecordTypes types_;
  bool proven_ = false;
};

}  // namespace

std::unique_ptr<Reader> MakeTextReader(Inputs& inputs, ReadOptions options) {
  return std::make_unique<TextReader>(inputs, std::move(options));
}

}  // namespace sakia
