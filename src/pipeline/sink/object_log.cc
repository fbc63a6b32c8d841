#include "pipeline/sink/object_log.h"

#include <charconv>
#include <format>
#include <ranges>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/util/utf8.h>

#include "base/ahead.h"
#include "format/json/parser.h"
#include "format/json/spelling.h"
#include "sakia/error.h"

namespace sakia::pipeline {
namespace {

constexpr std::string_view kFolder = "_sakia/ledger/";
constexpr std::string_view kHeader = "{\"sakia_ledger_format\":1}\n";
constexpr int64_t kFirstNumber = 999'999'999'999;
constexpr int64_t kFullEvery = 32;

std::string KeyOf(int64_t generation) {
  return std::format("{}{:012}.jsonl", kFolder, kFirstNumber - generation + 1);
}

/// 0 for a file that is not of the series.
int64_t GenerationOf(const std::string& key) {
  int64_t number = 0;
  std::from_chars(key.data() + kFolder.size(), key.data() + key.size(), number);
  if (number < 0 || number > kFirstNumber) return 0;
  const int64_t generation = kFirstNumber - number + 1;
  return key == KeyOf(generation) ? generation : 0;
}

bool IsFull(int64_t generation) { return generation % kFullEvery == 1; }

}  // namespace

arrow::Status ObjectLog::Load() {
  std::vector<ObjectInfo> files;
  bool complete = false;
  const arrow::Status listed = store_.List({std::string(kFolder)}, [&](ObjectInfo file) {
    const int64_t generation = GenerationOf(file.key);
    if (generation > 0) files.push_back(std::move(file));
    complete = IsFull(generation);
    return complete ? arrow::Status::Cancelled("the rest is older") : arrow::Status::OK();
  });
  if (!complete) ARROW_RETURN_NOT_OK(listed);
  generation_ = files.empty() ? 0 : GenerationOf(files.front().key);
  if (!files.empty() && std::ssize(files) != (generation_ - 1) % kFullEvery + 1) {
    return arrow::Status::Invalid("a file of the ledger ", store_.Url(kFolder), " is missing");
  }

  Ahead<std::shared_ptr<arrow::Buffer>> reads(FetchPool(), files.size());
  for (const ObjectInfo& file : std::views::reverse(files)) {
    reads.Push([&] { return store_.Read(file); });
  }
  committed_.clear();
  for (const ObjectInfo& file : std::views::reverse(files)) {
    ARROW_ASSIGN_OR_RAISE(const auto bytes, reads.Pop());
    const std::string_view text(*bytes);
    if (!text.starts_with(kHeader) || !text.ends_with('\n')) {
      return arrow::Status::Invalid(store_.Url(file.key),
                                    " is damaged, or was written by a newer Sakia");
    }
    committed_ += text.substr(kHeader.size());
  }
  return arrow::Status::OK();
}

arrow::Status ObjectLog::Read(const Visitor& visit) {
  ARROW_RETURN_NOT_OK(Load());
  JsonParser parser;
  for (std::string_view rest = committed_; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(line.size() + 1);
    const JsonValue* entry = parser.Parse(line).ValueOr(nullptr);
    bool whole = entry != nullptr;
    const auto text = [&](std::string_view name) {
      const JsonValue* member = whole ? entry->Find(name, JsonKind::kString) : nullptr;
      whole = member != nullptr;
      return whole ? member->text() : "";
    };
    const JsonValue* size = whole ? entry->Find("size", JsonKind::kInteger) : nullptr;
    const ObjectId object{text("url"), size ? size->units : 0, text("version")};
    const std::string_view pipeline = text("pipeline");
    const std::string_view state = text("state");
    if (!whole || !size) {
      return arrow::Status::Invalid("the ledger ", store_.Url(kFolder), " has a damaged entry");
    }
    visit(pipeline, object, state);
  }
  return arrow::Status::OK();
}

void ObjectLog::Add(std::string_view pipeline, const ObjectId& object, EntryState state) {
  added_ += std::format(R"({{"pipeline":{},"url":{},"size":{},"version":{},"state":"{}"}})",
                        QuoteJson(pipeline), QuoteJson(object.url), object.size,
                        QuoteJson(object.version), NameOf(state));
  added_ += '\n';
}

arrow::Status ObjectLog::WriteNext() {
  ARROW_ASSIGN_OR_RAISE(
      const auto file,
      store_.Create(KeyOf(generation_ + 1), {"application/x-ndjson", IfExists::kRefuse}));
  ARROW_RETURN_NOT_OK(file->Write(kHeader));
  if (IsFull(generation_ + 1)) ARROW_RETURN_NOT_OK(file->Write(committed_));
  ARROW_RETURN_NOT_OK(file->Write(added_));
  return file->Close();
}

arrow::Status ObjectLog::Commit() {
  if (added_.empty()) return arrow::Status::OK();
  // A name that no JSON string can hold would make the ledger unreadable for good.
  arrow::util::InitializeUTF8();
  if (!arrow::util::ValidateUTF8(added_)) {
    return arrow::Status::Invalid("an object's name is not UTF-8; rename or exclude it");
  }
  for (int64_t refused_after = -1;;) {
    ARROW_RETURN_NOT_OK(Load());
    arrow::Status status = WriteNext();
    if (status.ok()) break;
    if (KindOf(status) != ErrorKind::kAlreadyExists) return status;
    if (std::exchange(refused_after, generation_) == generation_) {
      return Error(ErrorKind::kTemporary, "the store does not list ",
                   store_.Url(KeyOf(generation_ + 1)), " yet");
    }
  }
  added_.clear();
  return arrow::Status::OK();
}

}  // namespace sakia::pipeline
