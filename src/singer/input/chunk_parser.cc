#include "singer/input/chunk_parser.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/utf8.h"
#include "format/json/spelling.h"
#include "format/rows/inference.h"
#include "sakia/error.h"

namespace sakia {
namespace {

bool IsBlank(std::string_view line) {
  return WithoutByteOrderMark(line).find_first_not_of(" \t\r") == std::string_view::npos;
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

arrow::Result<BatchFiles> BatchFilesOf(const JsonValue& message) {
  const Value encoding = Value(&message)["encoding"];
  BatchFiles files{encoding["format"].Text(), encoding["compression"].Text(), {}};
  if (files.format != "jsonl" && files.format != "parquet") {
    return arrow::Status::Invalid("the BATCH's 'encoding.format' is not jsonl or parquet");
  }
  const JsonValue* manifest = message.Find("manifest", JsonKind::kArray);
  if (!manifest) return arrow::Status::Invalid("the BATCH has no list at 'manifest'");
  for (const JsonValue& url : *manifest) {
    if (!url.is(JsonKind::kString)) return arrow::Status::Invalid("'manifest' must hold URLs");
    files.urls.emplace_back(url.text());
  }
  return files;
}

bool IsRecordsOwnFault(const arrow::Status& failure) {
  return KindOf(failure) == ErrorKind::kInvalidRecord ||
         KindOf(failure) == ErrorKind::kMissingKeyProperty;
}

}  // namespace

/// One call of Parse. Each `Read` returns false after it has set the obstacle.
class ChunkParser::Pass {
 public:
  Pass(ChunkParser& parser, Instant read_time)
      : parser_(parser), metadata_(parser.context_.run_start, read_time) {}

  ParsedLines Run(std::string_view lines) {
    out_.rows.Reserve(lines.size() + lines.size() / 4);
    out_.records.reserve(lines.size() / 128);
    parser_.json_.StartLines(lines);
    while (out_.bytes < lines.size()) {
      const std::string_view line =
          lines.substr(out_.bytes, lines.find('\n', out_.bytes) - out_.bytes);
      const size_t records_before = out_.records.size();
      line_bytes_ = static_cast<uint32_t>(line.size() + 1);
      if (!ReadLine(line)) {
        out_.records.resize(records_before);
        break;
      }
      out_.bytes += line_bytes_;
      ++out_.lines;
    }
    return std::move(out_);
  }

 private:
  bool ReadLine(std::string_view line) {
    stream_name_ = parser_.context_.records_of;
    const arrow::Result<const JsonValue*> parsed = parser_.json_.ParseLine(line);
    if (!parsed.ok()) return IsBlank(line) || Stop(parsed.status());
    const JsonValue& message = **parsed;
    if (stream_name_) return ReadRecord(no_message_, &message);
    const JsonValue* type = message.Find(type_key_);
    if (!type || !type->is(JsonKind::kString)) {
      return Stop(arrow::Status::Invalid("not a Singer message: it has no 'type'"));
    }
    if (type->text() == "STATE") return ReadState(message);
    const JsonValue* stream = message.Find(stream_key_);
    if (stream && stream->is(JsonKind::kString)) stream_name_ = stream->text();
    if (type->text() == "RECORD") {
      return HasStream(*type) && ReadRecord(message, message.Find(record_key_));
    }
    if (type->text() == "SCHEMA") return HasStream(*type) && ReadSchema(message);
    if (type->text() == "ACTIVATE_VERSION") return HasStream(*type) && ReadActivateVersion(message);
    if (type->text() == "BATCH") return HasStream(*type) && ReadBatch(message);
    return Stop(arrow::Status::Invalid("the message type ", Excerpt(*type),
                                       " is not SCHEMA, RECORD, STATE, BATCH or ACTIVATE_VERSION"));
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
    const InputPlan* input = FindPlan();
    return (input != nullptr && input->declaration->SameAs(message)) ||
           Stop(ParsedLines::NewSchema{});
  }

  bool ReadActivateVersion(const JsonValue& message) {
    const std::optional<int64_t> version = Value(&message)["version"].Integer();
    if (!version) {
      return Stop(arrow::Status::Invalid("the ACTIVATE_VERSION has no integer 'version'"));
    }
    const InputPlan* input = FindPlan();
    if (!input) return Stop(ParsedLines::Skippable{});
    for (const InputPlan::Output& output : input->outputs) {
      out_.events.emplace_back(out_.records.size(),
                               ParsedLines::ActivateVersion{output.outlet, *version});
    }
    return true;
  }

  bool ReadBatch(const JsonValue& message) {
    if (!FindPlan()) return StopBeforeSchema("BATCH");
    arrow::Result<BatchFiles> files = BatchFilesOf(message);
    return files.ok() ? Stop(*std::move(files)) : Stop(files.status());
  }

  bool ReadRecord(const JsonValue& message, const JsonValue* record) {
    const InputPlan* input = FindPlan();
    if (!input) return StopBeforeSchema("RECORD");
    if (!record || !record->is(JsonKind::kObject)) {
      return Stop(arrow::Status::Invalid("the RECORD has no object at 'record'"));
    }
    return std::ranges::all_of(input->outputs, [&](const InputPlan::Output& output) {
      return Encode(output, message, *record);
    });
  }

  bool Encode(const InputPlan::Output& output, const JsonValue& message, const JsonValue& record) {
    const StreamPlan& plan = *output.plan;
    RecordScratch& scratch = parser_.scratch_;
    const size_t rows_before = out_.rows.size();
    const size_t rejects_before = out_.reject_tails.size();
    const arrow::Status encoded = plan.Encode(message, record, metadata_, scratch, out_.rows);
    if (!encoded.ok()) {
      out_.rows.Truncate(rows_before);
      if (!SetAside(plan, encoded)) return false;
    } else if (!scratch.record) {
      return true;
    } else {
      for (const JsonValue* member : scratch.notes.undeclared) {
        if (!ReadUndeclared(output, *member)) return false;
      }
      for (const Remark& loss : scratch.notes.losses) {
        plan.AppendLoss(scratch, loss, out_.reject_tails);
      }
    }
    out_.records.push_back({.outlet = static_cast<uint32_t>(output.outlet),
                            .line = out_.lines,
                            .input_bytes = line_bytes_,
                            .route_bytes = static_cast<uint32_t>(scratch.route.size()),
                            .row_bytes = out_.rows.size() - rows_before,
                            .reject_bytes = out_.reject_tails.size() - rejects_before});
    out_.rows.Append(scratch.route);
    return true;
  }

  [[gnu::cold]] bool SetAside(const StreamPlan& plan, const arrow::Status& failure) {
    const StreamOptions& options = plan.stream().options;
    if (!IsRecordsOwnFault(failure)) return Stop(failure);
    if (!options.reject_invalid) {
      return Stop(failure.WithMessage(
          failure.message(), ". Set on_invalid_record to \"reject\" to put such records aside",
          options.validate ? ", or validate_records to false to skip the schema's checks" : ""));
    }
    parser_.scratch_.route.clear();
    plan.AppendInvalid(parser_.scratch_, failure, out_.reject_tails);
    return true;
  }

  bool ReadUndeclared(const InputPlan::Output& output, const JsonValue& member) {
    const Flattener* flattener = output.plan->stream().flattener.get();
    if (flattener != nullptr && member.is(JsonKind::kNull) && flattener->IsLifted(member.key()))
      return true;
    KeyIndex& reported = reported_undeclared_[output.outlet];
    if (const size_t before = reported.size(); reported.Add(member.key()) == before) {
      out_.events.emplace_back(
          out_.records.size(),
          ParsedLines::UndeclaredProperty{output.outlet, std::string(member.key().name)});
    }
    return !output.plan->keeps_first_types() || member.is(JsonKind::kNull) ||
           Stop(ParsedLines::NewColumn{output.outlet, ColumnForFirstValue(member)});
  }

  /// That of the line's stream, or null. One pass sticks to the plan that it found first.
  const InputPlan* FindPlan() {
    const JsonKey name = JsonKey::Of(stream_name_.value_or(""));
    if (const uint32_t known = plan_index_.Find(name); known != KeyIndex::kAbsent) {
      return out_.plans[known].get();
    }
    InputPlan::Pointer plan = parser_.context_.plans.Find(name);
    if (!plan) return nullptr;
    plan_index_.Add(name);
    return out_.plans.emplace_back(std::move(plan)).get();
  }

  bool StopBeforeSchema(std::string_view type) {
    return Stop(Error(ErrorKind::kRecordBeforeSchema, type,
                      " came before its SCHEMA; have the tap send SCHEMA first"));
  }

  [[gnu::cold]] bool Stop(decltype(ParsedLines::Obstacle::what) what) {
    out_.obstacle = {std::optional<std::string>(stream_name_), std::move(what)};
    return false;
  }

  const JsonKey type_key_ = JsonKey::Of("type");
  const JsonKey stream_key_ = JsonKey::Of("stream");
  const JsonKey record_key_ = JsonKey::Of("record");
  const JsonValue no_message_ = JsonValue::Scalar(JsonKind::kNull, "null");

  ChunkParser& parser_;
  const Metadata metadata_;
  ParsedLines out_;
  KeyIndex plan_index_;
  std::unordered_map<size_t, KeyIndex> reported_undeclared_;
  std::optional<std::string_view> stream_name_;
  uint32_t line_bytes_ = 0;
};

ParsedLines ChunkParser::Parse(std::string_view lines, Instant read_time) {
  return Pass(*this, read_time).Run(lines);
}

}  // namespace sakia
