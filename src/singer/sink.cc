#include "sakia/sink.h"

#include <format>

#include <arrow/buffer.h>

#include "format/json/parser.h"
#include "sakia/log.h"
#include "sakia/uuid.h"

namespace sakia {
namespace {

SinkOptions AsJsonLines(SinkOptions options, bool eager) {
  options.form = RowForm::kJsonLines;
  options.eager |= eager;
  return options;
}

arrow::Status ForEachLine(Rows& rows, const std::function<arrow::Status(std::string_view)>& visit) {
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Buffer> block, rows.NextText());
    if (!block) return arrow::Status::OK();
    for (std::string_view lines(*block); !lines.empty();) {
      const size_t length = lines.find('\n');
      ARROW_RETURN_NOT_OK(visit(lines.substr(0, length)));
      lines.remove_prefix(length + 1);
    }
  }
}

arrow::Status ForEachRecord(Rows& rows, const std::function<arrow::Status(const Value&)>& visit) {
  JsonParser parser;
  return ForEachLine(rows, [&](std::string_view line) {
    ARROW_ASSIGN_OR_RAISE(const JsonValue* record, parser.Parse(line));
    return visit(Value(record));
  });
}

}  // namespace

arrow::Status Sink::ProcessRejects(Batch& batch) {
  return ForEachLine(batch.rejects(), [](std::string_view line) {
    Log(LogLevel::kWarning, "rejected: " + std::string(line));
    return arrow::Status::OK();
  });
}

arrow::Status Sink::ProcessBatchFiles(const BatchFiles& /*files*/) {
  return arrow::Status::NotImplemented("the sink takes batch files, but lacks ProcessBatchFiles");
}

arrow::Status Sink::ActivateVersion(int64_t version) {
  Log(LogLevel::kWarning,
      std::format("stream '{}': ACTIVATE_VERSION {} is ignored; earlier records stay",
                  stream().name, version));
  return arrow::Status::OK();
}

BatchSink::BatchSink(Stream stream, SinkOptions options)
    : Sink(std::move(stream), AsJsonLines(std::move(options), /*eager=*/false)) {}

arrow::Status BatchSink::ProcessRecord(const Value& record, Context& context) {
  context.records.push_back(record.Json());
  return arrow::Status::OK();
}

arrow::Status BatchSink::ProcessBatch(Batch& batch) {
  Context context{NewUuid(), batch.start_time()};
  ARROW_RETURN_NOT_OK(StartBatch(context));
  ARROW_RETURN_NOT_OK(
      ForEachRecord(batch, [&](const Value& record) { return ProcessRecord(record, context); }));
  return FinishBatch(context);
}

RecordSink::RecordSink(Stream stream, SinkOptions options)
    : Sink(std::move(stream), AsJsonLines(std::move(options), /*eager=*/true)) {}

arrow::Status RecordSink::ProcessBatch(Batch& batch) {
  ARROW_RETURN_NOT_OK(
      ForEachRecord(batch, [this](const Value& record) { return ProcessRecord(record); }));
  return Flush();
}

}  // namespace sakia
