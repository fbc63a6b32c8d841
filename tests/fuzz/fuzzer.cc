// libFuzzer's way into the parser that `SAKIA_FUZZ` names. Any input may be refused; what is
// accepted must be sound.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <print>
#include <source_location>
#include <string>
#include <string_view>

#include <arrow/buffer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/io_util.h>
#include <sys/mman.h>
#include <unistd.h>

#include "expression/expression.h"
#include "format/decimal.h"
#include "format/json/spelling.h"
#include "format/read/reader.h"
#include "format/rows/arrow_builder.h"
#include "format/temporal.h"
#include "pipeline/front/document.h"
#include "pipeline/front/locations.h"
#include "pipeline/source/glob.h"
#include "singer/input/chunk_parser.h"
#include "singer/schema/validator.h"
#include "singer/settings/dotenv.h"
#include "store/location.h"

namespace sakia {
namespace {

void Require(bool holds, std::source_location place = std::source_location::current()) {
  if (holds) return;
  std::println(stderr, "the requirement on line {} does not hold", place.line());
  std::abort();
}

void RequireJson(std::string_view values) {
  Require(ParseJsonDocument('[' + std::string(values) + ']').ok());
}

void RequireSoundRows(const ParsedLines& parsed, const StreamPlan& plan) {
  std::string_view rows = parsed.rows.view();
  for (const ParsedLines::Record& record : parsed.records) {
    std::string_view row = rows.substr(0, record.row_bytes);
    rows.remove_prefix(row.size());
    if (row.empty()) continue;
    if (plan.row_options().form == RowForm::kJsonLines) RequireJson(row);
    if (plan.row_options().form != RowForm::kArrow) continue;
    ArrowBuilder builder(plan.layout(), 1, 0);
    builder.Append(row);
    Require(row.empty() && builder.Finish({})->ValidateFull().ok());
  }
}

arrow::Status ParseMessages(std::string_view text, RowForm form, int64_t flatten_depth) {
  // The parser sees to it that a SCHEMA has a stream before it is read as one.
  const std::string_view first = text.substr(0, text.find('\n'));
  ARROW_ASSIGN_OR_RAISE(const JsonDocument message, ParseJsonDocument(first));
  if (!message->Find("stream", JsonKind::kString)) return arrow::Status::OK();
  ARROW_ASSIGN_OR_RAISE(const auto declaration, Declaration::Read(first));
  const StreamOptions options{.validate = flatten_depth == 0, .reject_invalid = true};
  ARROW_ASSIGN_OR_RAISE(OutputStream output, OutputStream::Make(*declaration, {"out"}, options,
                                                                {.max_depth = flatten_depth}));
  SinkOptions sink;
  sink.form = form;
  ARROW_ASSIGN_OR_RAISE(const auto plan, StreamPlan::Make(std::move(output), sink));
  PlanTable plans;
  plans.Set({declaration, {{0, plan}}});
  const std::string padded = std::string(text) + '\n' + std::string(JsonParser::kPaddingBytes, ' ');
  const std::string_view lines(padded.data(), text.size() + 1);
  RequireSoundRows(ChunkParser({plans, {}}).Parse(lines, {}), *plan);
  return arrow::Status::OK();
}

/// A SCHEMA, and then any messages.
void FuzzMessages(std::string_view text) {
  const RowForm form =
      std::array{RowForm::kJsonLines, RowForm::kCsv, RowForm::kArrow}[text.size() % 3];
  std::ignore = ParseMessages(text, form, text.size() % 2 == 0 ? 0 : 2);
}

/// A list of a schema and some values.
void FuzzSchema(std::string_view text) {
  const arrow::Result<JsonDocument> list = ParseJsonDocument(text);
  if (!list.ok() || (*list)->size == 0) return;
  RequireJson(CompactJson(**list));
  const auto validator = Validator::Make({*list, &*(*list)->begin()}, /*check_formats=*/true);
  if (!validator.ok()) return;
  for (const JsonValue& value : **list) std::ignore = validator->Check(value);
}

void FuzzDate(std::string_view text) {
  if (const auto time = Temporal::Parse(text, TemporalKind::kTime)) {
    Require(time->MicrosSinceMidnight() >= 0 && time->MicrosSinceMidnight() < 86'400'000'000);
  }
  for (const TemporalKind kind : {TemporalKind::kDateTime, TemporalKind::kDate}) {
    const std::optional<Temporal> date = Temporal::Parse(text, kind);
    if (!date) continue;
    ByteBuffer spelled;
    date->AppendDateTime(spelled);
    const auto again = Temporal::Parse(spelled.view(), TemporalKind::kDateTime);
    Require(again && again->MicrosSinceEpoch() == date->MicrosSinceEpoch());
  }
}

void FuzzDecimal(std::string_view text) {
  const JsonKind kind = KindOfBareToken(text);
  if (kind != JsonKind::kInteger && kind != JsonKind::kReal) return;
  const Decimal number(text);
  const Decimal cent("0.01");
  Require(number.Compare(number) == 0 && number.Compare(cent) == -cent.Compare(number));
  Require(!number.Scaled(2) || number.IsMultipleOf(cent));
  Require(!number.ToInt64() || number.Scaled(0) == number.ToInt64());
  Require(!SurvivesAsDouble(text) || !number.Canonical().empty());
  std::ignore = ToDouble(text);
}

void FuzzExpression(std::string_view text) {
  static const JsonDocument record = *ParseJsonDocument(
      R"({"id":7,"amt":1.10,"name":"Zoë a","at":"2024-03-05T06:07:08+02:00","tags":["a",2],)"
      R"("o":{"k":null}})");
  // A source comes out of a JSON string, and so is UTF-8.
  if (!ParseJsonDocument('[' + QuoteJson(text) + ']').ok()) return;
  const arrow::Result<Expression> expression = Expression::Compile(text, record);
  if (!expression.ok()) return;
  Expression::Workspace workspace;
  const auto result = expression->Evaluate({*record, "name", "a", "b"}, workspace);
  if (result.ok()) RequireJson(CompactJson(**result));
}

void FuzzDocument(std::string_view text) {
  const arrow::internal::FileDescriptor file(memfd_create("document", 0));
  Require(write(file.fd(), text.data(), text.size()) == std::ssize(text));
  std::ignore = pipeline::ReadDocument("/proc/self/fd/" + std::to_string(file.fd()));
}

void FuzzUrl(std::string_view text) {
  const arrow::Result<Location> location = Location::Parse(text);
  Require(!location.ok() || location->vendor == Vendor::kLocal || IsName(location->bucket, ".-_$"));
  std::ignore = pipeline::Redact(text);
  if (!text.empty()) std::ignore = pipeline::Glob(text).Matches("a/b=1/é.csv");
}

void FuzzDotEnv(std::string_view text) { std::ignore = ParseDotEnv(text); }

class OneText final : public Inputs {
 public:
  explicit OneText(std::string_view text) : text_(text) {}

  std::string Name(size_t /*input*/) const override { return "text"; }
  int64_t Size(size_t /*input*/) const override { return std::ssize(text_); }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(size_t /*input*/, int64_t offset,
                                                     int64_t length) override {
    return arrow::Buffer::FromString(std::string(text_.substr(offset, length)));
  }

 private:
  std::string_view text_;
};

template <Format kFormat>
void FuzzObject(std::string_view text) {
  OneText inputs(text);
  const auto reader =
      Reader::Make(inputs, {.format = kFormat, .pandas_json = text.size() % 2 == 0});
  if (!reader->Survey({0}, Reader::Extent::kAll).ok()) return;
  std::vector<int> columns(reader->schema()->num_fields());
  std::ranges::iota(columns, 0);
  const std::unique_ptr<Scan> scan = reader->Open({0}, columns);
  for (auto piece = scan->Next(); piece.ok() && piece->batch; piece = scan->Next()) {
    Require(piece->batch->ValidateFull().ok());
  }
}

}  // namespace
}  // namespace sakia

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace sakia;
  static const auto fuzz = std::map<std::string, void (*)(std::string_view)>{
      {"csv", FuzzObject<Format::kCsv>},
      {"date", FuzzDate},
      {"decimal", FuzzDecimal},
      {"document", FuzzDocument},
      {"dotenv", FuzzDotEnv},
      {"expression", FuzzExpression},
      {"json", FuzzObject<Format::kJson>},
      {"messages", FuzzMessages},
      {"schema", FuzzSchema},
      {"url", FuzzUrl}}.at(arrow::internal::GetEnvVar("SAKIA_FUZZ").ValueOrDie());
  fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
