// target-arrow: writes each batch as an Arrow IPC stream, to a folder or a bucket.

#include <memory>
#include <string>

#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <sakia/cli.h>
#include <sakia/store.h>
#include <sakia/uuid.h>

namespace {

class ArrowSink final : public sakia::Sink {
 public:
  explicit ArrowSink(sakia::Stream stream)
      : Sink(std::move(stream), {.form = sakia::RowForm::kArrow, .concurrent_batches = true}) {}

  arrow::Status Setup() override {
    return sakia::OpenStore(config().String("destination"), {}).Value(&store_);
  }

  arrow::Status ProcessBatch(sakia::Batch& batch) override {
    const std::string key = stream().name + '/' + sakia::NewUuid() + ".arrows";
    ARROW_ASSIGN_OR_RAISE(const auto object, store_->Create(key, {}));
    ARROW_ASSIGN_OR_RAISE(auto rows, batch.NextArrow());
    ARROW_ASSIGN_OR_RAISE(const auto writer, arrow::ipc::MakeStreamWriter(object, rows->schema()));
    while (rows) {
      ARROW_RETURN_NOT_OK(writer->WriteRecordBatch(*rows));
      ARROW_ASSIGN_OR_RAISE(rows, batch.NextArrow());
    }
    ARROW_RETURN_NOT_OK(writer->Close());
    ++stream().tally->objects;
    return object->Close();  // The object is durable now, so a STATE may follow.
  }

 private:
  std::shared_ptr<sakia::Store> store_;
};

}  // namespace

int main(int argc, char** argv) {
  return sakia::RunTargetCli({.name = "target-arrow",
                              .version = "1.0.0",
                              .description = "Write Singer streams as Arrow IPC streams.",
                              .settings_schema = R"({"required": ["destination"], "properties": {
         "destination": {"type": ["string"], "description": "A folder or a bucket's URL."}}})",
                              .make = sakia::MakeTarget<sakia::TargetOf<ArrowSink>>},
                             argc, argv);
}
