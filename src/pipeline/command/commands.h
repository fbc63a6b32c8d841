// The pipeline commands, from their parsed flags to what they print.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include <arrow/status.h>

#include "pipeline/front/definition.h"
#include "pipeline/report/log_format.h"

namespace sakia::pipeline {

/// Each command reads the flags that it offers.
struct Request {
  DefinitionOptions definition;
  LogFormat log_format = LogFormat::kPretty;
  bool json = false;

  bool smoke = false;
  int64_t smoke_rows = 100;
  bool dry_run = false;
  bool load_all = false;
  std::optional<std::string> shard;  ///< `I/N`.
  std::string otlp_endpoint;

  bool list_all = false;
  std::string pattern;
  bool confirmed = false;
};

using Command = std::function<arrow::Status(const Request&)>;

/// Sets up the process, runs `command`, reports its failure, and returns the exit status.
int Execute(const Command& command, const Request& request);

arrow::Status RunCommand(const Request& request);
arrow::Status ValidateCommand(const Request& request);
arrow::Status ExplainCommand(const Request& request);
arrow::Status StatusCommand(const Request& request);
arrow::Status MarkCommand(const Request& request);
arrow::Status ResetCommand(const Request& request);
/// Writes a sample project into the folder `request.definition.path`.
arrow::Status InitCommand(const Request& request);

}  // namespace sakia::pipeline
