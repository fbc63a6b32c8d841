#include "singer/streams.h"

#include <algorithm>
#include <format>
#include <utility>

#include "format/json/spelling.h"
#include "sakia/error.h"
#include "sakia/log.h"

namespace sakia {
namespace {

constexpr size_t kMaxWarningsPerStream = 1000;
constexpr size_t kMaxStreams = 10'000;

}  // namespace

arrow::Result<Shaping> Shaping::Read(const Config& config) {
  Shaping shaping{
      .maps = {},
      .flatten = {.separator = config.String("flattening_separator"),
                  .max_name_length = config.Integer("flattening_max_key_length").value_or(0)}};
  ARROW_ASSIGN_OR_RAISE(shaping.maps, StreamMaps::Read(config));
  if (config.Boolean("flattening_enabled")) {
    const std::optional<int64_t> depth = config.Integer("flattening_max_depth");
    if (!depth) {
      return Error(ErrorKind::kConfig,
                   "the setting 'flattening_max_depth' is required with 'flattening_enabled'");
    }
    shaping.flatten.max_depth = *depth;
  }
  return shaping;
}

arrow::Status Streams::Declare(std::string_view line) {
  InputPlan input;
  ARROW_ASSIGN_OR_RAISE(input.declaration, Declaration::Read(line));
  const Declaration& source = *input.declaration;
  const InputPlan::Pointer before = plans_.Find(JsonKey::Of(source.stream));
  if (!before && plans_.size() == kMaxStreams) {
    return arrow::Status::Invalid("the input has over ", kMaxStreams, " streams");
  }
  ARROW_ASSIGN_OR_RAISE(std::vector<MappedStream> outputs, shaping_.maps.OutputsOf(source.stream));
  for (size_t i = 0; i < outputs.size(); ++i) {
    const size_t outlet = before ? before->outputs[i].outlet : batcher_.AddOutlet();
    ARROW_RETURN_NOT_OK(batcher_.Retire(outlet));
    ARROW_ASSIGN_OR_RAISE(auto plan, Connect(source, std::move(outputs[i]), outlet));
    input.outputs.push_back({outlet, std::move(plan)});
  }
  plans_.Set(std::move(input));
  return arrow::Status::OK();
}

arrow::Result<StreamPlan::Pointer> Streams::Connect(const Declaration& source, MappedStream mapped,
                                                    size_t outlet) {
  const std::string name = mapped.name;
  ARROW_ASSIGN_OR_RAISE(
      OutputStream output,
      OutputStream::Make(source, std::move(mapped), target_.OptionsFor(name), shaping_.flatten));
  ARROW_ASSIGN_OR_RAISE(std::shared_ptr<Sink> sink,
                        target_.AddSink({.name = name,
                                         .route = {},
                                         .schema = Value(output.final_schema()),
                                         .original_schema = Value(source.shape.schema),
                                         .key_properties = output.shape.key_properties,
                                         .config = target_.config(),
                                         .tally = outputs_[name].tally}));
  auto plan = StreamPlan::Make(std::move(output), sink->options());
  ARROW_RETURN_NOT_OK(InContext("the SCHEMA is refused", plan.status()));
  batcher_.Connect(outlet, std::move(sink), *plan);
  return plan;
}

arrow::Status Streams::AddColumn(const std::string& stream, size_t outlet, Column column) {
  InputPlan input = *plans_.Find(JsonKey::Of(stream));
  auto& plan = std::ranges::find(input.outputs, outlet, &InputPlan::Output::outlet)->plan;
  ARROW_ASSIGN_OR_RAISE(plan, plan->WithColumn(std::move(column)));
  batcher_.SetPlan(outlet, plan);
  plans_.Set(std::move(input));
  return arrow::Status::OK();
}

void Streams::WarnOfUndeclared(size_t outlet, const std::string& property) {
  const std::string& name = batcher_.SinkOf(outlet).stream().name;
  std::unordered_set<std::string>& warned_of = outputs_[name].warned_of;
  if (warned_of.size() < kMaxWarningsPerStream && warned_of.insert(property).second) {
    Log(LogLevel::kWarning, std::format("{}: the SCHEMA does not declare the property '{}'",
                                        StreamLabel(name), property));
  }
}

void Streams::LogSummary() const {
  for (const auto& [name, output] : outputs_) {
    Log(LogLevel::kInfo,
        std::format(R"(METRIC: {{"type": "counter", "metric": "record_count", "value": {}, )"
                    R"("tags": {{"stream": {}}}}})",
                    output.tally->written(), QuoteJson(name)));
  }
  for (const auto& [name, output] : outputs_) {
    const Tally& tally = *output.tally;
    const int64_t merged = tally.merged;
    Log(LogLevel::kInfo,
        std::format("{}: {} records, {} objects, {} bytes, {} rejects{}", StreamLabel(name),
                    tally.written(), tally.objects.load(), tally.bytes.load(), tally.rejects.load(),
                    merged > 0 ? std::format(", {} duplicates merged", merged) : ""));
  }
}

}  // namespace sakia
