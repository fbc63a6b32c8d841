// Rows as right-aligned columns on stdout.

#include <algorithm>
#include <format>
#include <iostream>
#include <utility>

#include <arrow/record_batch.h>

#include "base/printable.h"
#include "base/utf8.h"
#include "format/values/spelling.h"
#include "pipeline/sink/destinations.h"
#include "sakia/error.h"

namespace sakia::pipeline {
namespace {

/// Longer values stick out, so that one of them cannot pad every row.
constexpr size_t kMaxWidth = 60;

size_t WidthOf(std::string_view text) { return CountCharacters(text); }

/// Top down; `header` puts the name first.
arrow::Result<std::vector<std::string>> CellsOf(const arrow::RecordBatch& batch, int column,
                                                bool header) {
  ARROW_ASSIGN_OR_RAISE(auto source, values::Source::Make(*batch.schema()->field(column)));
  source.Bind(*batch.column_data(column));
  std::vector<std::string> cells;
  if (header) cells.push_back(Printable(source.name()));
  ByteBuffer text;
  for (int64_t row = 0; row < batch.num_rows(); ++row) {
    const int64_t at = source.Locate(row);
    text.Truncate(0);
    at == values::Source::kNull ? text.Append("NULL") : values::AppendText(source, at, text);
    cells.push_back(Printable(text.view()));
  }
  return cells;
}

class PrintingSink final : public Sink {
 public:
  explicit PrintingSink(const Flow& flow) : flow_(flow) {}

  std::string target() const override { return "terminal"; }
  SinkTraits traits() const override { return {.takes_back = false}; }
  Ledger* ledger() override { return nullptr; }
  arrow::Status Empty() override { return arrow::Status::OK(); }
  arrow::Result<PurposeOf> Purposes() override {
    return [](std::string_view) { return Purpose::kFlat; };
  }

  arrow::Status Write(const sql::Batches& rows, Delivery& /*delivery*/) override {
    widths_.resize(rows->schema()->num_fields());
    for (const auto& batch : *rows) {
      ARROW_RETURN_NOT_OK(batch);
      if ((*batch)->num_rows() > 0) ARROW_RETURN_NOT_OK(Print(**batch));
    }
    return arrow::Status::OK();
  }

 private:
  arrow::Status Print(const arrow::RecordBatch& batch) {
    const bool header = total_rows_ == 0;
    std::vector<std::string> lines(batch.num_rows() + (header ? 1 : 0));
    for (int column = 0; column < batch.num_columns(); ++column) {
      ARROW_ASSIGN_OR_RAISE(const auto cells, CellsOf(batch, column, header));
      size_t& width = widths_[column];
      for (const std::string& cell : cells) width = std::clamp(WidthOf(cell), width, kMaxWidth);
      for (size_t line = 0; const std::string& cell : cells) {
        const size_t padding = width - std::min(width, WidthOf(cell)) + (column > 0 ? 2 : 0);
        lines[line++].append(padding, ' ').append(cell);
      }
    }
    total_rows_ += batch.num_rows();
    if (header) std::cout << "=== " << Printable(flow_.name) << " ===\n";
    for (const std::string& line : lines) std::cout << line << '\n';
    std::cout << std::format("--- Chunk Processed: {} rows (Total so far: {}) ---\n",
                             batch.num_rows(), total_rows_);
    return std::cout.flush() ? arrow::Status::OK() : arrow::Status::IOError("cannot write stdout");
  }

  const Flow& flow_;
  std::vector<size_t> widths_;
  int64_t total_rows_ = 0;
};

class Terminal final : public Destination {
 public:
  std::string identity() const override { return "4 terminal"; }
  std::unique_ptr<Sink> MakeSink(const Flow& flow, const SinkPlan& /*plan*/) override {
    return std::make_unique<PrintingSink>(flow);
  }
};

}  // namespace

DestinationResult OpenDestination(const TerminalSink& /*place*/, const SinkContext& /*context*/) {
  return std::make_unique<Terminal>();
}

}  // namespace sakia::pipeline
