// target-routed: appends each record to a file that one of its values chooses.

#include <filesystem>
#include <fstream>
#include <memory>
#include <string>

#include <sakia/cli.h>
#include <sakia/store.h>

namespace {

class FileSink final : public sakia::RecordSink {
 public:
  using RecordSink::RecordSink;

  arrow::Status ProcessRecord(const sakia::Value& record) override {
    lines_ += record.Json() + '\n';
    return arrow::Status::OK();
  }

  arrow::Status Flush() override {
    const std::string name = stream().name + "/by=" + stream().route + ".jsonl";
    ARROW_RETURN_NOT_OK(sakia::CheckKey(name));  // A value must not lead out of the folder.
    const std::filesystem::path path = std::filesystem::path(config().String("folder")) / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream file(path, std::ios::app);
    file << std::exchange(lines_, {}) << std::flush;
    return file ? arrow::Status::OK() : arrow::Status::IOError("cannot write ", path);
  }

 private:
  std::string lines_;
};

class RoutedTarget final : public sakia::TargetOf<FileSink> {
 public:
  using TargetOf::TargetOf;

  sakia::StreamOptions OptionsFor(const std::string& stream) const override {
    sakia::StreamOptions options = Target::OptionsFor(stream);
    options.router = [field = config().String("route_by")](const sakia::Value& record) {
      return record[field].Text();
    };
    return options;
  }
};

}  // namespace

int main(int argc, char** argv) {
  return sakia::RunTargetCli({.name = "target-routed",
                              .version = "1.0.0",
                              .description = "Append Singer records to files, by a value.",
                              .settings_schema = R"({"required": ["folder"], "properties": {
         "folder": {"type": ["string"], "description": "Where the files go."},
         "route_by": {"type": ["string"], "default": "id", "description": "A property."}}})",
                              .make = sakia::MakeTarget<RoutedTarget>},
                             argc, argv);
}
