#include "pipeline/front/gojjam.h"

#include <algorithm>
#include <format>
#include <map>
#include <system_error>
#include <utility>

#include <arrow/util/string.h>

#include "base/guard.h"
#include "pipeline/front/gojjam_settings.h"
#include "pipeline/front/text_file.h"
#include "sakia/error.h"
#include "sakia/log.h"
#include "sql/query.h"
#include "sql/session.h"

namespace sakia::pipeline {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSinksFile = "gojjam_ingest_sinks.yml";
constexpr std::string_view kTransformFile = "gojjam_transform_settings.yml";

fs::path FileOf(const DefinitionOptions& options, const fs::path& given, std::string_view usual) {
  return given.empty() ? (options.path / usual).lexically_normal() : given;
}

arrow::Status CheckFiles(const DefinitionOptions& options) {
  const fs::path transform = FileOf(options, options.transform_file, kTransformFile);
  if (options.transform_only || (!options.ingest_only && fs::exists(transform))) {
    return Error(ErrorKind::kConfig, "Sakia does not run Gojjam's transform step (",
                 transform.string(), "); pass --ingest to run the ingest alone");
  }
  if (options.sources_file.empty() && !fs::exists(options.path / kGojjamSourcesFile)) {
    return Error(ErrorKind::kConfig, "the folder ", options.path.string(), " has no ",
                 kGojjamSourcesFile,
                 "; name a pipeline document or a Gojjam project, or start one with `sakia init`");
  }
  return arrow::Status::OK();
}

/// The SQL files at any depth, but for hidden ones, which editors and archivers leave behind.
arrow::Result<std::vector<fs::path>> FindModels(const fs::path& folder, const std::string& sink) {
  if (!fs::is_directory(folder)) {
    return Error(ErrorKind::kConfig, "the source_folder of the sink `", sink,
                 "` does not exist: ", folder.string());
  }
  std::vector<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
    const fs::path& path = entry->path();
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (sql::FoldName(path.extension().string()) == ".sql" && !entry->is_directory()) {
      files.push_back(path);
    }
  }
  if (files.empty()) {
    Log(LogLevel::kWarning,
        std::format("the sink `{}` has no .sql file in {}", sink, folder.string()));
  }
  std::ranges::sort(files);
  return files;
}

arrow::Result<sql::Query> ReadModel(sql::Session& session, const fs::path& file) {
  ARROW_ASSIGN_OR_RAISE(std::string text, ReadTextFile(file));
  arrow::Result<sql::Query> query = sql::Query::Analyse(session, file.string(), std::move(text));
  if (!query.ok()) return Error(ErrorKind::kConfig, query.status().message());
  return query;
}

/// The index of the one source that the query reads.
arrow::Result<size_t> SourceOf(const sql::Query& query, const std::vector<GojjamSource>& sources) {
  std::vector<std::string> names;
  std::vector<size_t> matches;
  for (const GojjamSource& source : sources) {
    if (query.tables.contains(sql::FoldName(source.name))) matches.push_back(names.size());
    names.push_back(source.name);
  }
  if (matches.size() == 1 && query.tables.size() == 1) return matches.front();
  const std::vector<std::string> tables(query.tables.begin(), query.tables.end());
  return Error(ErrorKind::kConfig, query.name, " reads ",
               tables.empty() ? "no table" : arrow::internal::JoinStrings(tables, " and "),
               ", but a model must read exactly one source, whose name's case does not count; the "
               "sources are: ",
               arrow::internal::JoinStrings(names, ", "));
}

/// `model` is the file's path within the sink's folder.
Flow MakeFlow(const SourcePlan& source, const sql::Query& query, SinkPlan sink, fs::path model) {
  model.replace_extension();
  sink.id += "/" + model.string();
  sink.from = query.name;
  Flow flow{.name = sink.id,
            .source = source,
            .transforms = {{.id = query.name,
                            .from = std::string(kSourceStage),
                            .query = query.text,
                            .input_name = *query.tables.begin()}}};
  if (auto* table = std::get_if<PostgresSink>(&sink.place)) {
    table->target.name = model.filename().string();
    if (sink.mode == SinkMode::kAppend && query.needs_all_rows.empty()) {
      flow.checkpoint = CheckpointPlan{};
    } else if (sink.mode == SinkMode::kAppend) {
      Log(LogLevel::kWarning,
          std::format("{} needs all rows ({}), so it keeps no ledger, and each run appends its "
                      "whole result",
                      query.name, query.needs_all_rows));
    }
  }
  flow.sinks.push_back(std::move(sink));
  return flow;
}

arrow::Result<Definition> ReadProject(const DefinitionOptions& options) {
  ARROW_RETURN_NOT_OK(CheckFiles(options));
  ARROW_ASSIGN_OR_RAISE(
      const std::vector<GojjamSource> sources,
      ReadGojjamSources(FileOf(options, options.sources_file, kGojjamSourcesFile)));
  ARROW_ASSIGN_OR_RAISE(const std::vector<GojjamSink> sinks,
                        ReadGojjamSinks(FileOf(options, options.sinks_file, kSinksFile)));
  ARROW_ASSIGN_OR_RAISE(const std::unique_ptr<sql::Session> session, sql::Session::Open({}));

  std::multimap<size_t, Flow> by_source;
  for (const GojjamSink& sink : sinks) {
    const fs::path folder = (options.path / sink.model_folder).lexically_normal();
    ARROW_ASSIGN_OR_RAISE(const std::vector<fs::path> files, FindModels(folder, sink.plan.id));
    for (const fs::path& file : files) {
      ARROW_ASSIGN_OR_RAISE(const sql::Query query, ReadModel(*session, file));
      ARROW_ASSIGN_OR_RAISE(const size_t index, SourceOf(query, sources));
      const arrow::Result<SourcePlan>& source = sources[index].plan;
      ARROW_RETURN_NOT_OK(InContext(query.name, source.status()));
      by_source.emplace(index,
                        MakeFlow(*source, query, sink.plan, file.lexically_relative(folder)));
    }
  }
  if (by_source.empty()) {
    return Error(ErrorKind::kConfig, "the project has no model: no sink's folder has a .sql file");
  }
  Plan plan{.name = fs::canonical(options.path).filename().string()};
  for (auto& [index, flow] : by_source) plan.flows.push_back(std::move(flow));
  return Definition{.plan = std::move(plan)};
}

}  // namespace

arrow::Result<Definition> ReadGojjamProject(const DefinitionOptions& options) {
  return Guard([&] { return ReadProject(options); });  // std::filesystem throws.
}

}  // namespace sakia::pipeline
