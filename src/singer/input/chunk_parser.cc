#include "singer/input/chunk_parser.h"

#include <utility>

#include "format/decimal.h"
#include "format/json/spelling.h"
#include "format/rows/inference.h"
#include "sakia/error.h"

namespace sakia {
namespace {

bool IsBlank(std::string_view line) {
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  return line.find_first_not_of(" \t\r") == std::string_view::npos;
}

Column ColumnForFirstValue(const JsonValue& member) {
  TypeInference inference{std::string(member.key().name)};
  inference.Observe(member);
  Column column = inference.ToColumn();
  // One value says too little about what later objects and lists will hold.
  if (!column.children.empty()) column = {.name = column.name, .kind = ColumnKind::kJson};
  column.guessed = true;
  return column;
}

}  // namespace

/// One call of Parse. Each `Read` returns false after it has set the obstacle.
class ChunkParser::Pass {
 public:
  Pass(ChunkParser& parser, Instant read_time)
      : parser_(parser), metadata_(parser.run_start_, read_time) {}

  ParsedLines Run(std::string_view lines) {
    out_.rows.Reserve(lines.size() + lines.size() / 4);
    out_.records.reserve(lines.size() / 128);
    while (out_.bytes < lines.size()) {
      const std::string_view line =
          lines.substr(out_.bytes, lines.find('\n', out_.bytes) - out_.bytes);
      if (!ReadLine(line)) break;
      out_.bytes += line.size() + 1;
      ++out_.lines;
    }
    return std::move(out_);
  }

 private:
  bool ReadLine(std::string_view line) {
    stream_name_ = nullptr;
    const arrow::Result<const JsonValue*> parsed = parser_.json_.ParseInPlace(line);
    if (!parsed.ok()) return IsBlank(line) || Stop(parsed.status());
    const JsonValue& message = **parsed;
    const JsonValue* type = message.Find(type_key_);
    if (!type || !type->is(JsonKind::kString)) {
      return Stop(arrow::Status::Invalid("not a Singer message: it has no 'type'"));
    }
    if (type->text() == "STATE") return ReadState(message);
    const JsonValue* stream = message.Find(stream_key_);
    if (stream && stream->is(JsonKind::kString)) stream_name_ = stream;
    if (type->text() == "RECORD") return HasStream(*type) && ReadRecord(message, line.size() + 1);
    if (type->text() == "SCHEMA") return HasStream(*type) && ReadSchema(message);
    if (type->text() == "ACTIVATE_VERSION") return HasStream(*type) && ReadActivateVersion(message);
    return Stop(arrow::Status::Invalid("the message type ", Excerpt(*type),
                                       " is not SCHEMA, RECORD, STATE or ACTIVATE_VERSION"));
  }

  bool HasStream(const JsonValue& type) {
    return stream_name_ || Stop(arrow::Status::Invalid("the ", type.text(), " has no 'stream'"));
  }

  bool ReadState(const JsonValue& message) {
    const JsonValue* value = message.Find("value");
    if (!value) return Stop(arrow::Status::Invalid("the STATE has no 'value'"));
    out_.events.emplace_back(out_.records.size(), ParsedLines::State{CompactJson(*value)});
    return true;
  }

  bool ReadSchema(const JsonValue& message) {
    const std::optional<uint32_t> stream = FindStream();
    return (stream && out_.streams[*stream].plan->declaration().SameAs(message)) ||
           Stop(ParsedLines::NewSchema{});
  }

  bool ReadActivateVersion(const JsonValue& message) {
    const JsonValue* value = message.Find("version");
    const std::optional<int64_t> version =
        value && value->is_finite_number() ? Decimal(value->raw()).ToInt64() : std::nullopt;
    if (!version)
      return Stop(arrow::Status::Invalid("the ACTIVATE_VERSION has no integer 'version'"));
    const std::optional<uint32_t> stream = FindStream();
    if (!stream) return Stop(ParsedLines::Skippable{});
    out_.events.emplace_back(out_.records.size(), ParsedLines::ActivateVersion{*stream, *version});
    return true;
  }

  bool ReadRecord(const JsonValue& message, size_t input_bytes) {
    const std::optional<uint32_t> stream = FindStream();
    if (!stream) {
      return Stop(Error(ErrorKind::kRecordBeforeSchema,
                        "RECORD came before its SCHEMA; have the tap send SCHEMA first"));
    }
    const JsonValue* record = message.Find(record_key_);
    if (!record || !record->is(JsonKind::kObject)) {
      return Stop(arrow::Status::Invalid("the RECORD has no object at 'record'"));
    }
    const StreamPlan& plan = *out_.streams[*stream].plan;
    RecordScratch& scratch = parser_.scratch_;
    const size_t rows_before = out_.rows.size();
    arrow::Status encoded = plan.Encode(message, *record, metadata_, scratch, out_.rows);
    if (!encoded.ok()) return Stop(std::move(encoded));
    for (const JsonValue* member : scratch.notes.undeclared) {
      if (!ReadUndeclared(*stream, *member)) return false;
    }
    const size_t rejects_before = out_.reject_tails.size();
    for (const Remark& loss : scratch.notes.losses) {
      plan.AppendRejectTail(*scratch.record, loss, out_.reject_tails);
    }
    out_.records.push_back({.stream = *stream,
                            .line = out_.lines,
                            .input_bytes = static_cast<uint32_t>(input_bytes),
                            .row_bytes = static_cast<uint32_t>(out_.rows.size() - rows_before),
                            .reject_bytes = out_.reject_tails.size() - rejects_before});
    return true;
  }

  bool ReadUndeclared(uint32_t stream, const JsonValue& member) {
    KeyIndex& reported = reported_undeclared_[stream];
    if (const size_t before = reported.size(); reported.Add(member.key()) == before) {
      out_.events.emplace_back(out_.records.size(), ParsedLines::UndeclaredProperty{
                                                        stream, std::string(member.key().name)});
    }
    return !out_.streams[stream].plan->keeps_first_types() || member.is(JsonKind::kNull) ||
           Stop(ParsedLines::NewColumn{ColumnForFirstValue(member)});
  }

  /// The message's stream. One pass sticks to the plan that it found first.
  std::optional<uint32_t> FindStream() {
    const JsonKey name = JsonKey::Of(stream_name_->text());
    if (const uint32_t known = stream_index_.Find(name); known != KeyIndex::kAbsent) return known;
    std::optional<PlannedStream> planned = parser_.plans_.Find(name);
    if (!planned) return std::nullopt;
    out_.streams.push_back(*std::move(planned));
    reported_undeclared_.emplace_back();
    return stream_index_.Add(name);
  }

  [[gnu::cold]] bool Stop(decltype(ParsedLines::Obstacle::what) what) {
    out_.obstacle = {std::nullopt, std::move(what)};
    if (stream_name_) out_.obstacle->stream = stream_name_->text();
    return false;
  }

  const JsonKey type_key_ = JsonKey::Of("type");
  const JsonKey stream_key_ = JsonKey::Of("stream");
  const JsonKey record_key_ = JsonKey::Of("record");

  ChunkParser& parser_;
  const Metadata metadata_;
  ParsedLines out_;
  KeyIndex stream_index_;
  std::vector<KeyIndex> reported_undeclared_;
  const JsonValue* stream_name_ = nullptr;
};

ParsedLines ChunkParser::Parse(std::string_view lines, Instant read_time) {
  return Pass(*this, read_time).Run(lines);
}

}  // namespace sakia
