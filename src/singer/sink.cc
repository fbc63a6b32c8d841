#include "sakia/sink.h"

#include <format>

#include <arrow/buffer.h>

#include "sakia/log.h"

namespace sakia {
namespace {

SinkOptions AsJsonLines(SinkOptions options) {
  options.form = RowForm::kJsonLines;
  return options;
}

}  // namespace

arrow::Status Sink::ActivateVersion(int64_t version) {
  Log(LogLevel::kWarning,
      std::format("stream '{}': ACTIVATE_VERSION {} is ignored; earlier records stay",
                  stream().name, version));
  return arrow::Status::OK();
}

RecordSink::RecordSink(Stream stream, SinkOptions options)
    : Sink(std::move(stream), AsJsonLines(std::move(options))) {}

arrow::Status RecordSink::ProcessBatch(Batch& batch) {
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Buffer> block, batch.NextText());
    if (!block) return arrow::Status::OK();
    for (std::string_view lines(*block); !lines.empty();) {
      const size_t length = lines.find('\n');
      ARROW_RETURN_NOT_OK(ProcessRecord(lines.substr(0, length)));
      lines.remove_prefix(length + 1);
    }
  }
}

}  // namespace sakia
