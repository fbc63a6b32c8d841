#include "pipeline/front/definition.h"

#include <format>
#include <map>
#include <system_error>

#include <arrow/util/io_util.h>

#include "pipeline/front/document.h"
#include "pipeline/front/gojjam.h"
#include "sakia/error.h"

namespace sakia::pipeline {
namespace {

std::string Variable(const std::string& name) {
  return arrow::internal::GetEnvVar(name).ValueOr("");
}

/// With nothing set, libpq would pick the local server and the user's own database, and a job that
/// has lost its environment would load into that.
arrow::Status ResolveConnection(PostgresSink& sink) {
  if (!sink.dsn_variable.empty()) sink.connection.dsn = Variable(sink.dsn_variable);
  if (!sink.connection.dsn.empty() || !sink.connection.keywords.empty()) return arrow::Status::OK();
  if (sink.dsn_variable_required) {
    return Error(ErrorKind::kConfig, "the variable ", sink.dsn_variable,
                 ", which `dsnEnv` names, is not set");
  }
  for (const char* name : {"PGHOST", "PGHOSTADDR", "PGPORT", "PGDATABASE", "PGSERVICE", "PGUSER"}) {
    if (!Variable(name).empty()) return arrow::Status::OK();
  }
  return Error(ErrorKind::kConfig, "no database is named: set ",
               sink.dsn_variable.empty() ? "the sink's `config`" : sink.dsn_variable,
               ", or PGHOST, PGDATABASE and the like");
}

/// Equal for sinks that are written alike; empty for the terminal.
std::string AddressOf(const SinkPlan& sink) {
  if (const auto* table = std::get_if<PostgresSink>(&sink.place)) {
    std::string address = table->target.ToString() + '\n' + table->dsn_variable;
    for (const auto& [keyword, value] : table->connection.keywords) address += '\n' + value;
    return address;
  }
  if (const auto* table = std::get_if<DuckDbSink>(&sink.place)) {
    return table->target.ToString() + '\n' + table->path;
  }
  const auto* objects = std::get_if<ObjectSink>(&sink.place);
  return objects ? objects->url : "";
}

/// An overwrite would delete what another sink has just written.
arrow::Status CheckOverwrites(const Plan& plan) {
  std::map<std::string, const SinkPlan*> writers;
  for (const Flow& flow : plan.flows) {
    for (const SinkPlan& sink : flow.sinks) {
      const std::string address = AddressOf(sink);
      const SinkPlan& first = *writers.emplace(address, &sink).first->second;
      const bool overwrites =
          first.mode == SinkMode::kOverwrite || sink.mode == SinkMode::kOverwrite;
      if (&first != &sink && overwrites && !address.empty()) {
        return Error(ErrorKind::kConfig, "`", first.id, "` and `", sink.id, "` both write ",
                     address.substr(0, address.find('\n')), ", and one of them overwrites it");
      }
    }
  }
  return arrow::Status::OK();
}

arrow::Result<Definition> ReadEitherForm(const DefinitionOptions& options) {
  namespace fs = std::filesystem;
  const bool gojjam_flags = options.transform_only || !options.sources_file.empty() ||
                            !options.sinks_file.empty() || !options.transform_file.empty();
  std::error_code ignored;
  if (options.path == "." && !gojjam_flags && !fs::exists(kGojjamSourcesFile, ignored) &&
      fs::exists(kUsualDocument, ignored)) {
    return ReadDocument(kUsualDocument);
  }
  if (fs::is_directory(options.path, ignored)) return ReadGojjamProject(options);
  if (!gojjam_flags) return ReadDocument(options.path);
  return Error(ErrorKind::kConfig, options.path.string(),
               " is no folder, and --sources, --sinks, --transform and --transform-cfg are for a "
               "Gojjam project");
}

}  // namespace

arrow::Result<Definition> ReadDefinition(const DefinitionOptions& options) {
  ARROW_ASSIGN_OR_RAISE(Definition definition, ReadEitherForm(options));
  ARROW_RETURN_NOT_OK(InContext(options.path.string(), CheckOverwrites(definition.plan)));
  if (options.no_checkpoint) {
    for (Flow& flow : definition.plan.flows) flow.checkpoint.reset();
  }
  return definition;
}

arrow::Status ResolveConnections(Plan& plan) {
  for (Flow& flow : plan.flows) {
    for (SinkPlan& sink : flow.sinks) {
      auto* table = std::get_if<PostgresSink>(&sink.place);
      if (!table) continue;
      ARROW_RETURN_NOT_OK(InContext(std::format("sink `{}`", sink.id), ResolveConnection(*table)));
    }
  }
  return arrow::Status::OK();
}

}  // namespace sakia::pipeline
