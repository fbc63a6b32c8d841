#include "pipeline/source/pramen_store.h"

#include <filesystem>
#include <format>
#include <fstream>
#include <string>
#include <unordered_set>

#include <arrow/util/endian.h>
#include <arrow/util/string.h>

#include "format/json/parser.h"
#include "pipeline/source/digest.h"
#include "sakia/error.h"
#include "sakia/log.h"

namespace sakia::pipeline {
namespace {

using Keys = std::unordered_set<std::string>;

/// False if the line is no record of Pramen's.
bool ReadRecord(JsonParser& parser, std::string_view line, Keys& completed) {
  const auto record = parser.Parse(line);
  if (!record.ok()) return false;
  const JsonValue* event = (*record)->Find("event", JsonKind::kString);
  const JsonValue* key = (*record)->Find("key", JsonKind::kString);
  if (!event || !key) return false;
  if (event->text() == "completed") completed.emplace(key->text());
  return event->text() == "completed" || event->text() == "claimed";
}

arrow::Result<Keys> ReadFolder(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / "checkpoints.jsonl";
  Keys completed;
  std::ifstream file(path);
  if (!file && errno == ENOENT) return completed;
  JsonParser parser;
  std::string line;
  for (int64_t number = 1; std::getline(file, line); ++number) {
    if (ReadRecord(parser, line, completed)) continue;
    const std::string fault = std::format("{}: line {} is no checkpoint", path.native(), number);
    if (file.peek() != std::ifstream::traits_type::eof()) return arrow::Status::Invalid(fault);
    Log(LogLevel::kWarning, fault + "; it is the last, and is dropped as a torn write");
  }
  if (!file.eof()) return arrow::Status::IOError("cannot read ", path.native());
  return completed;
}

arrow::Result<Keys> ReadDatabase(const std::string& dsn, const std::stop_token& stop) {
  ARROW_ASSIGN_OR_RAISE(const auto database, postgres::Database::Connect({dsn, {}, stop}));
  ARROW_ASSIGN_OR_RAISE(const auto keys, postgres::ReadPramenCheckpoints(*database));
  return Keys(keys.begin(), keys.end());
}

/// With its scheme in lower case, and without `file://`.
std::string UnitFolder(const std::string& written) {
  const size_t end = written.find("://");
  if (end == std::string::npos) return written;
  const std::string scheme = arrow::internal::AsciiToLower(written.substr(0, end));
  return scheme == "file" ? written.substr(end + 3) : scheme + written.substr(end);
}

std::string UnitKey(const std::string& pipeline, const std::string& folder,
                    const ObjectInfo& object) {
  std::string bytes = pipeline + '\0' + folder + object.key + '\0';
  for (const int64_t number : {object.size, object.modified.time_since_epoch().count()}) {
    const int64_t big_endian = arrow::bit_util::ToBigEndian(number);
    bytes.append(reinterpret_cast<const char*>(&big_endian), sizeof(big_endian));
  }
  return Sha256(bytes);
}

}  // namespace

arrow::Result<std::vector<bool>> CompletedByPramen(const std::string& pipeline,
                                                   const CheckpointPlan& checkpoint,
                                                   const ObjectSet& objects,
                                                   const std::stop_token& stop) {
  std::vector<bool> completed(objects.size());
  if (checkpoint.pramen_folder.empty() && checkpoint.pramen_dsn.empty()) return completed;
  const arrow::Result<Keys> keys = checkpoint.pramen_dsn.empty()
                                       ? ReadFolder(checkpoint.pramen_folder)
                                       : ReadDatabase(checkpoint.pramen_dsn, stop);
  ARROW_RETURN_NOT_OK(InContext("checkpoint store", keys.status()));
  const std::string folder = UnitFolder(objects.written_folder());
  for (size_t i = 0; i < objects.size() && !keys->empty(); ++i) {
    completed[i] = keys->contains(UnitKey(pipeline, folder, objects.info(i)));
  }
  return completed;
}

}  // namespace sakia::pipeline
